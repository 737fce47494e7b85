// Views, fusion and the layout of memory.
#include "ir/schedule.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "cpu/evaluate.h"

namespace sessile::ir {
namespace {

Dims values_of(Array array) { return cpu::evaluate(array.flow(), {array})[0].ints(); }

TEST(Views, ComposeWithoutAKernel) {
  Dataflow flow;
  const Array x = flow.input(kFloat32, {2, 3, 4});
  const Array same = reshape(transpose(transpose(reshape(x, {6, 4}), {1, 0}), {1, 0}), {4, 6});
  EXPECT_TRUE(schedule(flow, {{.value = same}}).kernels.empty());
}

TEST(Views, AreCopiedWhereNoStridesCanReshapeThem) {
  Dataflow flow;
  const Array x = reshape(iota(flow, {6}, 0), {2, 3});
  EXPECT_EQ(values_of(reshape(transpose(x, {1, 0}), {6})), (Dims{0, 3, 1, 4, 2, 5}));
  EXPECT_EQ(values_of(concat({slice(x, {1, 2}, {1, 2}, {1, -2}), slice(x, {0, 0}, {1, 2})}, 1)), (Dims{5, 3, 0, 1}));
}

TEST(Memory, AnInputIsUpdatedInPlaceWhenEachElementOnlyNeedsItself) {
  Dataflow flow;
  const Array x = flow.input(kFloat32, {5, 5});
  const Schedule plan = schedule(flow, {{.value = x * x + 1, .overwrites = 0}});
  EXPECT_EQ(plan.kernels.size(), 1U);
  EXPECT_EQ(plan.scratch_bytes, 0);
}

TEST(Memory, AnInputThatIsStillNeededIsOverwrittenLast) {
  Dataflow flow;
  const Array x = flow.input(kFloat32, {5, 5});
  const Schedule plan = schedule(flow, {{.value = x + transpose(x, {1, 0}), .overwrites = 0}});
  ASSERT_EQ(plan.kernels.size(), 2U);
  EXPECT_EQ(plan.buffers[plan.kernels[0].outputs[0].buffer].kind, Buffer::Kind::kScratch);
  EXPECT_EQ(plan.buffers[plan.kernels[1].outputs[0].buffer].kind, Buffer::Kind::kInput);
}

TEST(Memory, ALongChainReusesItsScratch) {
  Dataflow flow;
  const Array w = flow.input(kFloat32, {16, 16});
  Array x = w;
  for (int layer = 0; layer < 100; ++layer) x = matmul(x, w);
  EXPECT_EQ(schedule(flow, {{.value = x}}).scratch_bytes, 2 * 16 * 16 * 4);
}

TEST(Fusion, KeepsToTheBuffersThatATargetCanBind) {
  Dataflow flow;
  Array total = flow.input(kFloat32, {5});
  for (int term = 0; term < 20; ++term) total = total + flow.input(kFloat32, {5});
  const Schedule plan = schedule(flow, {{.value = total}}, {.max_own_buffers = 6});
  for (const Kernel& kernel : plan.kernels) {
    const auto is_own = [&](const Access& access) {
      return plan.buffers[access.buffer].kind != Buffer::Kind::kScratch;
    };
    EXPECT_LE(std::ranges::count_if(kernel.inputs, is_own) + std::ranges::count_if(kernel.outputs, is_own), 6);
  }
}

}  // namespace
}  // namespace sessile::ir
