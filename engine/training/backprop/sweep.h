// One call of tf.gradients: a walk from the ys back to the xs that applies each node's rule.
//
// The gradient of a node is made in the mirror of the node's region. Outside loops a branch is its own mirror. A loop
// is one step of the walk, whose mirror is a new loop with a walk of its own for a body.
#pragma once

#include <utility>
#include <vector>

#include "control/loop.h"
#include "training/backprop/paths.h"
#include "training/gradients.h"

namespace sessile {

class Sweep {
 public:
  Sweep(const Outputs& ys, const Outputs& xs, const GradientOptions& options);

  Gradients run();

 private:
  void seed(Output y, const Gradient& weight);

  // Takes the gradients that were sent to `starts` as far back as they go without leaving a loop's body.
  void propagate(const Outputs& starts);
  Outputs inputs_of(const Node& step) const;
  void differentiate(Node& step);
  void reverse_op(Node& node);

  void send(Output x, const Gradient& gradient);
  bool has_gradient(Output x) const;

  // The sum of all that was sent to `x`.
  Gradient total(Output x);

  // In control_flow.cpp.
  Region* mirror(Region* region);
  void reverse_merge(Node& merge);
  void reverse_switch(Node& gate);
  void reverse_loop(Loop& loop);
  Gradient result_gradient(const Loop::Variable& variable);
  Gradient sum_over_iterations(Loop& backward, Output x, const Gradient& term);

  const Outputs& ys_;
  const Outputs& xs_;
  const GradientOptions& options_;
  Region* caller_;
  Paths paths_;
  std::vector<std::vector<Gradients>> sent_;  // By node id and output.
  std::vector<int> waiting_;                  // By node id: how many edges have yet to bring a gradient.
  std::vector<std::pair<Region*, Region*>> mirrors_;
};

}  // namespace sessile
