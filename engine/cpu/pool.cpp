// The Pool kernel, a vector of channels at a time.
#include <limits>

#include "cpu/step.h"
#include "cpu/threads.h"
#include "cpu/vector.h"
#include "cpu/window.h"

namespace sessile::cpu {
namespace {

using Pass = ir::Pool::Pass;

template <typename T>
class Pooling {
 public:
  Pooling(const ir::Kernel& kernel, Buffers buffers)
      : pool_(std::get<ir::Pool>(kernel.work)),
        channels_(pool_.channels),
        first_(address_of<T>(kernel.inputs.front(), buffers)),
        last_(address_of<T>(kernel.inputs.back(), buffers)),
        result_(address_of<T>(kernel.outputs[0], buffers)) {}

  void run(int64_t image) const {
    if (pool_.pass == Pass::kMaxGradient || pool_.pass == Pass::kAverageGradient) {
      const size_t size = input_pixels(pool_.window) * channels_;
      std::fill_n(result_ + image * size, size, 0);
    }
    for_each_patch(pool_.window, image, [this](const Patch& patch) {
      for (size_t channel = 0; channel < channels_; channel += kLanes<T>) pool_window(patch, channel);
    });
  }

 private:
  using Mask = decltype(Vector<T>{} < Vector<T>{});

  void pool_window(const Patch& patch, size_t channel) const {
    const auto read = [&](const T* tensor, size_t pixel) { return load_vector(tensor + pixel * channels_ + channel); };
    const auto write = [&](size_t pixel, Vector<T> value) {
      store_vector(result_ + pixel * channels_ + channel, value, channels_ - channel);
    };
    const auto area = static_cast<T>(patch.rows * patch.columns);
    Vector<T> value{};
    if (pool_.pass == Pass::kAverage) {
      patch.for_each_tap([&](size_t pixel, size_t) { value += read(first_, pixel); });
      return write(patch.output, value / area);
    }
    if (pool_.pass == Pass::kAverageGradient) {
      value = read(first_, patch.output) / area;
      return patch.for_each_tap([&](size_t pixel, size_t) { write(pixel, read(result_, pixel) + value); });
    }

    Vector<T> best = splat(area > 0 ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::lowest());
    Mask winner = Mask{} + static_cast<int32_t>(patch.first_tap);
    patch.for_each_tap([&](size_t pixel, size_t tap) {
      const Vector<T> candidate = read(first_, pixel);
      const Mask wins = ~(candidate <= best) & (best == best);  // The first NaN wins for good.
      best = wins ? candidate : best;
      winner = wins ? Mask{} + static_cast<int32_t>(tap) : winner;
    });
    if (pool_.pass == Pass::kMax) return write(patch.output, best);
    if (pool_.pass == Pass::kAtMax) {
      patch.for_each_tap(
          [&](size_t pixel, size_t tap) { value = winner == static_cast<int32_t>(tap) ? read(last_, pixel) : value; });
      return write(patch.output, value);
    }
    value = read(last_, patch.output);
    patch.for_each_tap([&](size_t pixel, size_t tap) {
      write(pixel, read(result_, pixel) + (winner == static_cast<int32_t>(tap) ? value : Vector<T>{}));
    });
  }

  const ir::Pool& pool_;
  size_t channels_;
  const T* first_;  // Of the kernel's inputs.
  const T* last_;
  T* result_;
};

template <typename T>
void pool_as(const ir::Kernel& kernel, Buffers buffers) {
  const Pooling<T> pooling(kernel, buffers);
  const auto& [pass, window, channels] = std::get<ir::Pool>(kernel.work);
  const double cycles = static_cast<double>(window.batch * output_pixels(window) * channels) * tap_count(window);
  for_each_task(window.batch, is_worth_sharing(cycles), [&](uint32_t image, int) { pooling.run(image); });
}

}  // namespace

void pool(const ir::Kernel& kernel, Buffers buffers) {
  (kernel.outputs[0].dtype == kFloat32 ? pool_as<float> : pool_as<double>)(kernel, buffers);
}

}  // namespace sessile::cpu
