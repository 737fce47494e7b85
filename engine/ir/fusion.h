// Deciding which vertices share a kernel.
#pragma once

#include <vector>

#include "ir/dataflow.h"

namespace sessile::ir {

// The vertices of one kernel, in order: a single call, or maps, reductions and placements over the same dims.
struct Group {
  std::vector<int> members;
};

struct Fusion {
  std::vector<Group> groups;    // In an order that they can run in.
  std::vector<bool> is_stored;  // For each vertex: whether anything outside its group needs it.
};

// Covers what `roots` depend on. No loop has more than `max_accesses` inputs and outputs together.
Fusion fuse(const Dataflow& flow, const std::vector<int>& roots, int max_accesses);

}  // namespace sessile::ir
