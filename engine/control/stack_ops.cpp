// Stacks, on which a loop keeps values for its gradient. They share the tensors that they are given.
#include "control/resources.h"

namespace sessile {
namespace {

struct Stack : Resource {
  DType dtype = kInvalid;
  int64_t limit = -1;  // None when negative.
  Tensors items;
};

Shapes stack_shape(OpContext& c) {
  c.shape(0).with_rank(0, "the largest size");
  return {Shape()};
}

Tensors make_stack(Compute& x) {
  auto stack = std::make_shared<Stack>();
  stack->dtype = x.attr("elem_type").as_dtype();
  stack->limit = x[0].integer();
  return {add_resource(x, std::move(stack))};
}

Stack& stack_of(Compute& x) {
  auto& stack = resource<Stack>(x);
  require(stack.dtype == x.output_dtype(), "the stack holds {}, not {}", stack.dtype, x.output_dtype());
  return stack;
}

Tensors push(Compute& x) {
  Stack& stack = stack_of(x);
  require(std::ssize(stack.items) != stack.limit, "the stack is full at {} items", stack.limit);
  stack.items.push_back(x[1]);
  return {x[1]};
}

Tensors pop(Compute& x) {
  Stack& stack = stack_of(x);
  require(!stack.items.empty(), "the stack is empty");
  Tensors top = {std::move(stack.items.back())};
  stack.items.pop_back();
  return top;
}

constexpr OpDef kOps[] = {
    {.signature = "StackV2(max_size: int32) -> handle: resource; elem_type: any, stack_name = ''",
     .stateful = true,
     .shape = stack_shape,
     .compute = make_stack,
     .gradient = no_gradient},
    {.signature = "StackPushV2(handle: resource, elem: T) -> T; T: any, swap_memory = false",
     .stateful = true,
     .shape = [](OpContext& c) -> Shapes { return {c.shape(1)}; },
     .compute = push},
    {.signature = "StackPopV2(handle: resource) -> elem: elem_type; elem_type: any",
     .stateful = true,
     .shape = unknown_shape,
     .compute = pop},
    {.signature = "StackCloseV2(handle: resource)",
     .stateful = true,
     .shape = unknown_shape,
     .compute = close_resource},
};
const OpTable kRegistered(kOps);

}  // namespace
}  // namespace sessile
