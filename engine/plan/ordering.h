// The order in which a frame's nodes and inner loops run, and which write to a variable each of them sees.
#pragma once

#include <memory>
#include <utility>
#include <vector>

#include "plan/subgraph.h"

namespace sessile::plan {

// The writes that something is ordered after: for each variable, by its node's id, the number of the latest.
class SeenWrites {
 public:
  static constexpr int kNone = -1;

  int latest(const Node& variable) const;
  void add(const Node& variable, int write);
  void merge(const std::vector<SeenWrites>& others);

 private:
  using Entries = std::vector<std::pair<int, int>>;

  // Sorted, and shared, since most nodes have seen just what their input has.
  std::shared_ptr<const Entries> entries_;
};

// A node, or a whole inner loop.
struct Unit {
  Node* node = nullptr;
  Frame* loop = nullptr;
  std::vector<VariableUse> uses;
  int number = 0;  // Its place in the order of creation, as far as the edges allow. A write is known by it.
  SeenWrites seen_before;
  SeenWrites seen_after;
};

// Writes to one variable keep the order of their creation. Beyond that, work that can fuse is gathered into long runs.
std::vector<Unit> order_units(Subgraph& subgraph, Frame& frame);

}  // namespace sessile::plan
