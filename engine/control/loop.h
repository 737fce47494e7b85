// A loop as dataflow. Each variable goes round Enter → Merge → Switch → body → NextIteration, and leaves by an Exit.
#pragma once

#include <deque>
#include <string>
#include <string_view>
#include <vector>

#include "control/region.h"

namespace sessile {

struct LoopSettings {
  int64_t parallel_iterations = 10;
  bool back_prop = true;
  bool swap_memory = false;
};

class Loop : public Region {
 public:
  // Its nodes, which come into being as the loop is built.
  struct Variable {
    Node* enter = nullptr;
    Node* merge = nullptr;
    Node* gate = nullptr;  // The Switch.
    Node* next = nullptr;
    Node* exit = nullptr;
  };

  // Without a `name`, its frame gets a new one under the name scope.
  static Loop& make(Region* outer, const LoopSettings& settings, std::string name = {});

  const std::string& name() const { return name_; }
  const LoopSettings& settings() const { return settings_; }

  // Call it from the outer region. The variable keeps to `shape`, which may say less than that of `initial`.
  Variable& add_variable(Output initial, const Shape& shape);

  // Ends the part that reads the variables' Merge nodes, and starts the body.
  void set_condition(Output keep_going);

  // The variable as the body reads it.
  Output value(Variable& variable);
  void set_next(Variable& variable, Output value);

  // The variable after the last iteration.
  Output result(Variable& variable);

  Node& pivot() override;

  std::deque<Variable> variables;
  std::vector<Node*> invariants;  // The Enter of each tensor that is the same in every iteration.
  Node* condition = nullptr;      // The LoopCond.

  // False for an imported loop whose variables go round some other way, as those of TensorFlow's own gradients may.
  bool is_regular = true;

 private:
  Loop(Region* outer, std::string name, const LoopSettings& settings);

  Output admit(Output x) override;
  bool needs_pivot(const Node& node) const override;
  Node& gate(Variable& variable);

  std::string name_;
  LoopSettings settings_;
  Node* body_pivot_ = nullptr;
};

// The loop that an Exit leaves.
Loop& loop_left_by(const Node& exit);

// Whether a Merge is that of a loop variable, and not the end of a choice.
bool is_loop_merge(const Node& node);

}  // namespace sessile
