// Lets one variable start from another, whichever initializer runs first.
#pragma once

#include <unordered_map>
#include <unordered_set>

#include "variables/variable.h"

namespace sessile {

// What a graph knows of its variables' nodes.
struct VariableIndex {
  std::unordered_map<const Node*, Variable*> by_node;
  std::unordered_set<const Node*> guarded;  // Results of `initialized_value`, which need no second guard.
};

// The variable behind a reference or a resource handle, or null.
Variable* find_variable(Output x);

// The variable whose value `x` is, seen through reads and identities; or null.
Variable* variable_read_by(Output x);

// `value`, or a copy of the nodes that compute it in which each variable is replaced by its `initialized_value`.
Output guard_initial_value(Output value);

}  // namespace sessile
