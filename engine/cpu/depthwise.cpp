// All three passes of a depthwise convolution, a vector of channels at a time.
#include "cpu/convolution.h"
#include "cpu/vector.h"

namespace sessile::cpu {
namespace {

using Pass = ir::Convolution::Pass;

template <typename T>
void multiply_add(T* sum, const T* a, const T* b, size_t count) {
  size_t i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>) {
    store_vector(sum + i, load_vector(sum + i) + load_vector(a + i) * load_vector(b + i));
  }
  if (i < count) store_vector(sum + i, load_vector(sum + i) + load_vector(a + i) * load_vector(b + i), count - i);
}

template <typename T>
void accumulate(const ir::Kernel& kernel, Buffers buffers, int64_t image, std::byte* result) {
  const auto& convolution = std::get<ir::Convolution>(kernel.work);
  const Pass pass = convolution.pass;
  const size_t channels = convolution.groups;
  const T* a = address_of<T>(kernel.inputs[0], buffers);
  const T* b = address_of<T>(kernel.inputs[1], buffers);
  T* sum = reinterpret_cast<T*>(result);
  for_each_patch(convolution.window, image, [&](const Patch& patch) {
    patch.for_each_tap([&](size_t pixel, size_t tap) {
      const size_t of_a = pass == Pass::kImageGradient ? patch.output : pixel;
      const size_t of_b = pass == Pass::kFilterGradient ? patch.output : tap;
      const size_t of_sum = pass == Pass::kForward ? patch.output : (pass == Pass::kImageGradient ? pixel : tap);
      multiply_add(sum + of_sum * channels, a + of_a * channels, b + of_b * channels, channels);
    });
  });
}

}  // namespace

void accumulate_depthwise(const ir::Kernel& kernel, Buffers buffers, int64_t image, std::byte* result) {
  (kernel.outputs[0].dtype == kFloat32 ? accumulate<float> : accumulate<double>)(kernel, buffers, image, result);
}

}  // namespace sessile::cpu
