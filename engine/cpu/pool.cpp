// The Pool kernel, a few vectors of channels at a time.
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

  void run() const {
    const ir::Window& window = pool_.window;
    const double cycles = static_cast<double>(window.batch * output_pixels(window) * channels_) * tap_count(window) / 2;
    // Windows may overlap, so a gradient takes a whole image in each task.
    const bool is_gradient = pool_.pass == Pass::kMaxGradient || pool_.pass == Pass::kAverageGradient;
    const int64_t rows = is_gradient ? window.rows.output : 1;
    for_each_task(window.batch * window.rows.output / rows, is_worth_sharing(cycles), [&](uint32_t task, int) {
      const size_t image_size = input_pixels(window) * channels_;
      if (is_gradient) std::fill_n(result_ + task * image_size, image_size, 0);
      for_each_patch(window, task * rows, rows, [this](const Patch& patch) {
        for_each_block<T>(channels_, [&](auto block) { pool_window(patch, block); });
      });
    });
  }

 private:
  using Mask = decltype(Vector<T>{} < Vector<T>{});

  template <int kVectors>
  void pool_window(const Patch& patch, Block<T, kVectors> block) const {
    // Calls `visit(pixel, i)` for each vector of each pixel in the window.
    const auto scan = [&](auto visit) {
      patch.for_each_tap([&](size_t pixel, size_t) { block.for_each([&](int i) { visit(pixel, i); }); });
    };
    const auto add_to_result = [&](size_t pixel, int i, Vector<T> term) {
      block.store(result_, pixel, i, block.load(result_, pixel, i) + term);
    };
    const auto area = static_cast<T>(patch.rows * patch.columns);
    Vector<T> values[kVectors] = {};

    if (pool_.pass == Pass::kAverageGradient) {
      block.for_each([&](int i) { values[i] = block.load(first_, patch.output, i) / area; });
      return scan([&](size_t pixel, int i) { add_to_result(pixel, i, values[i]); });
    }
    if (pool_.pass == Pass::kAverage) {
      scan([&](size_t pixel, int i) { values[i] += block.load(first_, pixel, i); });
      return block.for_each([&](int i) { block.store(result_, patch.output, i, values[i] / area); });
    }

    // The maximum passes over NaN, which a mask of all ones then restores.
    const T least = area > 0 ? -std::numeric_limits<T>::infinity() : std::numeric_limits<T>::lowest();
    Mask has_nan[kVectors] = {};
    block.for_each([&](int i) { values[i] = splat(least); });
    scan([&](size_t pixel, int i) {
      const Vector<T> x = block.load(first_, pixel, i);
      values[i] = values[i] < x ? x : values[i];
      has_nan[i] |= x != x;  // NOLINT(misc-redundant-expression): vectors have no isnan.
    });
    if (pool_.pass == Pass::kMax) {
      return block.for_each(
          [&](int i) { block.store(result_, patch.output, i, Vector<T>(Mask(values[i]) | has_nan[i])); });
    }

    // The first element that is not below the maximum takes all that is on offer.
    const bool is_gradient = pool_.pass == Pass::kMaxGradient;
    Mask on_offer[kVectors];
    block.for_each([&](int i) { on_offer[i] = is_gradient ? Mask(block.load(last_, patch.output, i)) : ~Mask{}; });
    const auto take = [&](size_t pixel, int i) {
      const Mask offered = on_offer[i];
      on_offer[i] &= block.load(first_, pixel, i) < values[i];
      return offered ^ on_offer[i];
    };
    if (is_gradient) return scan([&](size_t pixel, int i) { add_to_result(pixel, i, Vector<T>(take(pixel, i))); });
    Mask chosen[kVectors] = {};
    scan([&](size_t pixel, int i) { chosen[i] |= take(pixel, i) & Mask(block.load(last_, pixel, i)); });
    block.for_each([&](int i) { block.store(result_, patch.output, i, Vector<T>(chosen[i])); });
  }

  const ir::Pool& pool_;
  size_t channels_;
  const T* first_;  // Of the kernel's inputs.
  const T* last_;
  T* result_;
};

}  // namespace

void pool(const ir::Kernel& kernel, Buffers buffers) {
  if (kernel.outputs[0].dtype == kFloat32) return Pooling<float>(kernel, buffers).run();
  Pooling<double>(kernel, buffers).run();
}

}  // namespace sessile::cpu
