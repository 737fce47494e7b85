// Tidying finished loops.
#include <algorithm>

#include "ir/schedule.h"

namespace sessile::ir {
namespace {

int64_t output_size(const Work& work) {
  if (const auto* product = std::get_if<MatMul>(&work)) return product->batch * product->m * product->n;
  const auto* convolution = std::get_if<Convolution>(&work);
  if (convolution == nullptr || convolution->pass == Convolution::Pass::kFilterGradient) return 0;
  const Window& window = convolution->window;
  if (convolution->pass == Convolution::Pass::kForward) {
    return window.batch * window.rows.output * window.columns.output * convolution->out_channels;
  }
  return window.batch * window.rows.input * window.columns.input * convolution->in_channels;
}

// The input through which `kernel` reads each element of the previous kernel's output once and in order, or -1.
int epilogue_input(const Kernel& previous, const Kernel& kernel) {
  const auto* loop = std::get_if<Loop>(&kernel.work);
  if (loop == nullptr || std::ranges::count(loop->reduced, true) > 0) return -1;
  if (output_size(previous.work) != element_count(loop->extents)) return -1;
  for (const Access& output : kernel.outputs) {
    const bool is_still_needed = std::ranges::count(previous.inputs, output.buffer, &Access::buffer) > 0;
    if (is_still_needed || output.buffer == previous.outputs[0].buffer) return -1;
  }
  const int produced = previous.outputs[0].buffer;
  if (std::ranges::count(kernel.inputs, produced, &Access::buffer) != 1) return -1;
  const auto input = std::ranges::find(kernel.inputs, produced, &Access::buffer);
  return input->offset == 0 && is_dense(loop->extents, input->strides) ? static_cast<int>(input - kernel.inputs.begin())
                                                                       : -1;
}

}  // namespace

void simplify_loop(Kernel& kernel) {
  auto& loop = std::get<Loop>(kernel.work);
  std::vector<Dims*> all_strides;
  for (Access& input : kernel.inputs) all_strides.push_back(&input.strides);
  for (Access& output : kernel.outputs) all_strides.push_back(&output.strides);

  size_t kept = 0;
  for (size_t axis = 0; axis < loop.extents.size(); ++axis) {
    const int64_t extent = loop.extents[axis];
    if (extent == 1) continue;
    const auto continues = [&](const Dims* strides) { return (*strides)[kept - 1] == (*strides)[axis] * extent; };
    if (kept > 0 && loop.reduced[kept - 1] == loop.reduced[axis] && std::ranges::all_of(all_strides, continues)) {
      loop.extents[kept - 1] *= extent;
    } else {
      loop.extents[kept] = extent;
      loop.reduced[kept++] = loop.reduced[axis];
    }
    for (Dims* strides : all_strides) (*strides)[kept - 1] = (*strides)[axis];
  }
  loop.extents.resize(kept);
  loop.reduced.resize(kept);
  for (Dims* strides : all_strides) strides->resize(kept);
}

void mark_epilogues(std::vector<Kernel>& kernels) {
  for (size_t i = 1; i < kernels.size(); ++i) {
    Kernel& kernel = kernels[i];
    const int input = epilogue_input(kernels[i - 1], kernel);
    if (input < 0) continue;
    kernel.is_epilogue = true;
    std::swap(kernel.inputs[0], kernel.inputs[input]);
    for (Instruction& instruction : std::get<Loop>(kernel.work).code) {
      int32_t& loaded = instruction.operands[0];
      if (instruction.primitive == Primitive::kLoad && (loaded == 0 || loaded == input)) loaded = input - loaded;
    }
  }
}

}  // namespace sessile::ir
