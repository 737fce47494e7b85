// The variables that a graph shares by name.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "variables/variable_scope.h"

namespace sessile {

// One variable that `getVariable` made or shared.
struct VariableRequest {
  std::string name;
  std::shared_ptr<VariableScope> scope;
  bool reused;
  Object* variable;  // A Variable or a PartitionedVariable.
  Traceback traceback;
};

struct VariableStore {
  struct Entry {
    Object* variable;
    Traceback traceback;
  };

  std::map<std::string, Entry> entries;  // The parts of a partitioned variable are entries too.
  std::vector<VariableRequest> requests;
};

}  // namespace sessile
