// All three passes of a depthwise convolution, a few vectors of channels at a time.
#include "cpu/convolution.h"
#include "cpu/vector.h"

namespace sessile::cpu {
namespace {

using Pass = ir::Convolution::Pass;

template <typename T, int kVectors>
void convolve_window(Pass pass, const Patch& patch, Block<T, kVectors> block, const T* a, const T* b, T* result) {
  Vector<T> outputs[kVectors] = {};  // Or their gradients.
  if (pass == Pass::kForward) {
    patch.for_each_tap([&](size_t pixel, size_t tap) {
      block.for_each([&](int i) { outputs[i] += block.load(a, pixel, i) * block.load(b, tap, i); });
    });
    return block.for_each([&](int i) { block.store(result, patch.output, i, outputs[i]); });
  }
  const bool is_of_image = pass == Pass::kImageGradient;
  const T* factors = is_of_image ? b : a;
  block.for_each([&](int i) { outputs[i] = block.load(is_of_image ? a : b, patch.output, i); });
  patch.for_each_tap([&](size_t pixel, size_t tap) {
    const size_t from = is_of_image ? tap : pixel;
    const size_t to = is_of_image ? pixel : tap;
    block.for_each([&](int i) {
      block.store(result, to, i, block.load(result, to, i) + outputs[i] * block.load(factors, from, i));
    });
  });
}

template <typename T>
void convolve_rows(const ir::Kernel& kernel, Buffers buffers, int64_t first_row, int64_t rows, std::byte* result) {
  const auto& convolution = std::get<ir::Convolution>(kernel.work);
  const T* a = address_of<T>(kernel.inputs[0], buffers);
  const T* b = address_of<T>(kernel.inputs[1], buffers);
  for_each_patch(convolution.window, first_row, rows, [&](const Patch& patch) {
    for_each_block<T>(convolution.groups, [&](auto block) {
      convolve_window(convolution.pass, patch, block, a, b, reinterpret_cast<T*>(result));
    });
  });
}

}  // namespace

void convolve_depthwise(const ir::Kernel& kernel, Buffers buffers, int64_t first_row, int64_t rows, std::byte* result) {
  (kernel.outputs[0].dtype == kFloat32 ? convolve_rows<float> : convolve_rows<double>)(kernel, buffers, first_row, rows,
                                                                                       result);
}

}  // namespace sessile::cpu
