// Building a loop in steps. From a builder's construction until `finish`, new nodes join its loop.
#pragma once

#include <optional>

#include "control/loop.h"

namespace sessile {

class LoopBuilder {
 public:
  // Each variable keeps to its entry of `invariants`, or without any, to the shape that it starts with.
  LoopBuilder(const Outputs& initial, const LoopSettings& settings, const Shapes& invariants = {});

  // The variables as the condition reads them.
  Outputs tested() const;

  // The variables as the body reads them.
  Outputs start_body(Output keep_going);

  // Takes what the body makes of the variables, and gives their last values.
  Outputs finish(const Outputs& next);

 private:
  Loop& loop_;
  std::optional<Inside> inside_;
};

// A loop whose index runs from `begin` up to `end`.
class CountedLoop {
 public:
  CountedLoop(const Operand& begin, Output end, const Outputs& initial, const LoopSettings& settings);

  Output index() const { return index_; }
  const Outputs& state() const { return state_; }
  Outputs finish(const Outputs& next);

 private:
  NameScope scope_;
  LoopBuilder builder_;
  Output index_;
  Outputs state_;
};

// From a call's `parallelIterations`, `swapMemory` and, if it has one, `backProp`.
LoopSettings loop_settings(const Args& a);

}  // namespace sessile
