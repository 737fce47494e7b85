// Deciding which vertices share a kernel.
#pragma once

#include <vector>

#include "ir/dataflow.h"
#include "ir/target.h"

namespace sessile::ir {

// The vertices of one kernel, in order: a single call, or maps, reductions and placements over the same dims.
struct Group {
  std::vector<int> members;
};

struct Fusion {
  std::vector<Group> groups;    // In an order that they can run in.
  std::vector<bool> is_stored;  // For each vertex: whether anything outside its group needs it.
};

// Covers what `roots` depend on.
Fusion fuse(const Dataflow& flow, const std::vector<int>& roots, const Target& target);

}  // namespace sessile::ir
