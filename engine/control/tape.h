// Running a loop backwards. The forward loop counts its iterations and pushes the values that are asked for on stacks;
// the backward loop counts down and pops them.
#pragma once

#include "control/loop.h"

namespace sessile {

class Tape : public Object {
 public:
  // Starts the backward loop in the current region, with no variable but its counter.
  explicit Tape(Loop& forward);

  std::string_view class_name() const override { return "Tape"; }
  Loop& backward() const { return *backward_; }

  // The value that `x` had in the matching iteration. `mirror` is the region that runs the home of `x` backwards.
  Output recall(Output x, Region& mirror);

 private:
  // Keeps the next iteration of a loop waiting for nodes of this one, so that stacks are used in order.
  struct Barrier {
    void hold_for(Node& node);

    Node* next = nullptr;     // The NextIteration of the loop's counter.
    Node* trigger = nullptr;  // Stands in for nodes in branches, which may not run.
  };

  Loop& forward_;
  Loop* backward_ = nullptr;
  Region* stack_home_;         // Outside the outermost loop that is being reversed.
  Node* increment_ = nullptr;  // Of the forward counter.
  Barrier pushes_;
  Barrier pops_;
};

// What the forward loop pushes for a StackPopV2 node to give.
Outputs values_pushed_for(const Node& pop);

}  // namespace sessile
