// The Convolution kernel.
#include "cpu/step.h"
#include "cpu/window.h"

namespace sessile::cpu {
namespace {

using Pass = ir::Convolution::Pass;

template <typename T>
void convolve_directly(const ir::Convolution& convolution, const T* a, const T* b, T* result) {
  const auto& [pass, window, in_channels, out_channels, groups] = convolution;
  const size_t group_in = in_channels / groups;
  const size_t group_out = out_channels / groups;
  const int64_t sizes[] = {window.batch * output_pixels(window) * out_channels,
                           window.batch * input_pixels(window) * in_channels,
                           tap_count(window) * in_channels / groups * out_channels};
  std::fill_n(result, sizes[static_cast<int>(pass)], 0);
  for (int64_t image = 0; image < window.batch; ++image) {
    for_each_patch(window, image, [&](const Patch& patch) {
      patch.for_each_tap([&](size_t pixel, size_t tap) {
        for (int64_t channel = 0; channel < in_channels; ++channel) {
          const size_t first_out = channel / group_in * group_out;
          const size_t x = pixel * in_channels + channel;
          const size_t w = (tap * group_in + channel % group_in) * out_channels + first_out;
          const size_t y = patch.output * out_channels + first_out;
          for (size_t i = 0; i < group_out; ++i) {
            if (pass == Pass::kForward) result[y + i] += a[x] * b[w + i];
            if (pass == Pass::kImageGradient) result[x] += a[y + i] * b[w + i];
            if (pass == Pass::kFilterGradient) result[w + i] += a[x] * b[y + i];
          }
        }
      });
    });
  }
}

template <typename T>
void convolve_as(const ir::Kernel& kernel, Buffers buffers) {
  convolve_directly(std::get<ir::Convolution>(kernel.work), address_of<T>(kernel.inputs[0], buffers),
                    address_of<T>(kernel.inputs[1], buffers), address_of<T>(kernel.outputs[0], buffers));
}

}  // namespace

void convolve(const ir::Kernel& kernel, Buffers buffers) {
  (kernel.outputs[0].dtype == kFloat32 ? convolve_as<float> : convolve_as<double>)(kernel, buffers);
}

}  // namespace sessile::cpu
