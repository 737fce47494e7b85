// The ops that branches and loops are made of. The planner carries them out, and training/backprop differentiates them,
// since both need to see a whole region.
#include "ops/op_def.h"

namespace sessile {
namespace {

Shapes switch_shape(OpContext& c) {
  c.shape(1).with_rank(0, "the predicate");
  return {c.shape(0), c.shape(0)};
}

Shapes merge_shape(OpContext& c) {
  Shape common;
  for (int i = 0; i < c.input_count(); ++i) {
    // An imported loop has no back edge yet.
    const Shape shape = c.node().inputs[i] ? c.shape(i) : Shape();
    common = i == 0 ? shape : common.generalize(shape);
  }
  return {common, Shape::scalar()};
}

// A loop variable may change its shape; whoever builds the loop says how far.
Shapes enter_shape(OpContext& c) { return {c.attr("is_constant").as_bool() ? c.shape(0) : Shape()}; }

Shapes condition_shape(OpContext& c) { return {c.shape(0).with_rank(0, "the condition of a loop")}; }

constexpr OpDef kOps[] = {
    {.signature = "Switch(data: T, pred: bool) -> output_false: T, output_true: T; T: any",
     .role = Role::kSwitch,
     .shape = switch_shape},
    {.signature = "RefSwitch(data: ref T, pred: bool) -> output_false: ref T, output_true: ref T; T: any",
     .role = Role::kSwitch,
     .shape = switch_shape},
    {.signature = "Merge(inputs: N*T) -> output: T, value_index: int32; T: any",
     .role = Role::kMerge,
     .shape = merge_shape},
    {.signature = "RefMerge(inputs: ref N*T) -> output: ref T, value_index: int32; T: any",
     .role = Role::kMerge,
     .shape = merge_shape},
    {.signature = "Enter(data: T) -> T; T: any, frame_name: string, is_constant = false, parallel_iterations = 10",
     .role = Role::kEnter,
     .shape = enter_shape},
    {.signature =
         "RefEnter(data: ref T) -> ref T; T: any, frame_name: string, is_constant = false, parallel_iterations = 10",
     .role = Role::kEnter,
     .shape = enter_shape},
    {.signature = "Exit(data: T) -> T; T: any", .role = Role::kExit, .shape = same_shape},
    {.signature = "RefExit(data: ref T) -> ref T; T: any", .role = Role::kExit, .shape = same_shape},
    {.signature = "NextIteration(data: T) -> T; T: any", .role = Role::kNextIteration, .shape = same_shape},
    {.signature = "RefNextIteration(data: ref T) -> ref T; T: any", .role = Role::kNextIteration, .shape = same_shape},
    {.signature = "LoopCond(input: bool) -> bool",
     .role = Role::kIdentity,
     .shape = condition_shape,
     .gradient = no_gradient},
    {.signature = "ControlTrigger()", .role = Role::kControlTrigger, .shape = unknown_shape},
};
const OpTable kRegistered(kOps);

}  // namespace
}  // namespace sessile
