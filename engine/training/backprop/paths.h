// Which nodes lie on a differentiable path from the xs to the ys.
#pragma once

#include <cstdint>
#include <vector>

#include "graph/node.h"

namespace sessile {

class Paths {
 public:
  Paths(const Outputs& ys, const Outputs& xs, const Outputs& stops);

  // Whether a gradient that reaches `node` goes on to one of its inputs.
  bool passes(const Node& node) const { return has(node, kPasses); }

  // Whether the ys depend on `node` differentiably, by a way that passes no stop.
  bool reaches(const Node& node) const { return has(node, kSeen); }

  // Whether anything needs the gradient of `x`.
  bool wants(Output x) const;

 private:
  enum Mark : uint8_t { kStop = 1, kSource = 2, kSeen = 4, kPasses = 8 };

  bool has(const Node& node, Mark mark) const { return node.id < std::ssize(marks_) && (marks_[node.id] & mark) != 0; }
  bool is_source(Output x) const;

  Outputs sources_;             // Sorted.
  std::vector<uint8_t> marks_;  // By node id.
};

}  // namespace sessile
