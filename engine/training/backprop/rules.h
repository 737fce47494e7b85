// Finding the gradient rule of a node: its op's own, another op's, or a function of the user's.
#pragma once

#include <string>

#include "ops/op_def.h"

namespace sessile {

// Whether the node's outputs count as constants.
bool blocks_gradients(const Node& node);

// One gradient for each input; a LookupError if the node has no rule.
Gradients apply_rule(Backward& b);

// These make a rule of a function that takes an operation and the gradient of each of its outputs. A rule of the
// current graph gets a new name, and one for every graph must bring one.
std::string add_graph_rule(Value function);
void add_global_rule(const std::string& name, const Value& function);

}  // namespace sessile
