// The product of a few rows with a wide matrix. Its speed is that of reading the matrix, so nothing is packed.
#include <algorithm>

#include "cpu/step.h"
#include "cpu/threads.h"
#include "cpu/vector.h"

namespace sessile::cpu {
namespace {

// Eight rows are read side by side: more could not all stay in the first cache when they lie a power of two apart.
constexpr int kStrip = 8;
constexpr int64_t kTaskBytes = 2048;

// c[j] += the sum over i of a[i] b[i][j], for i below kDepth.
template <typename T, int kDepth>
void add_strip(const T* a, ptrdiff_t a_stride, const T* b, ptrdiff_t b_stride, T* c, size_t columns) {
  Vector<T> factors[kDepth];
  for (int i = 0; i < kDepth; ++i) factors[i] = splat(a[i * a_stride]);
#pragma nounroll
  for (size_t j = 0; j < columns; j += kLanes<T>) {
    Vector<T> sum = factors[0] * load_vector(b + j);
    for (int i = 1; i < kDepth; ++i) sum += factors[i] * load_vector(b + i * b_stride + j);
    store_vector(c + j, load_vector(c + j) + sum, columns - j);
  }
}

// Each task is a range of columns.
template <typename T>
void multiply(const ir::Kernel& kernel, Buffers buffers) {
  const auto [batch, m, n, k] = std::get<ir::MatMul>(kernel.work);
  const Dims& a_strides = kernel.inputs[0].strides;
  const Dims& b_strides = kernel.inputs[1].strides;
  const int64_t width = piece_size(n, kTaskBytes / sizeof(T));
  const auto across = static_cast<uint32_t>(divide_up(n, width));
  const bool is_shared = is_worth_sharing(static_cast<double>(batch * m * n) * static_cast<double>(k) / 4);

  for_each_task(batch * across, is_shared, [&](uint32_t task, int /*thread*/) {
    const int64_t matrix = task / across;
    const int64_t column = task % across * width;
    const auto columns = static_cast<size_t>(std::min(width, n - column));
    const T* a = address_of<T>(kernel.inputs[0], buffers) + matrix * a_strides[0];
    const T* b = address_of<T>(kernel.inputs[1], buffers) + matrix * b_strides[0] + column;
    T* c = address_of<T>(kernel.outputs[0], buffers) + matrix * m * n + column;
    for (int64_t row = 0; row < m; ++row) std::fill_n(c + row * n, columns, T{});
    for (int64_t level = 0; level < k;) {
      const bool is_whole = level + kStrip <= k;
      const auto add = is_whole ? add_strip<T, kStrip> : add_strip<T, 1>;
      for (int64_t row = 0; row < m; ++row) {
        add(a + row * a_strides[1] + level * a_strides[2], a_strides[2], b + level * b_strides[1], b_strides[1],
            c + row * n, columns);
      }
      level += is_whole ? kStrip : 1;
    }
  });
}

}  // namespace

void multiply_few_rows(const ir::Kernel& kernel, Buffers buffers) {
  (kernel.outputs[0].dtype == kFloat32 ? multiply<float> : multiply<double>)(kernel, buffers);
}

}  // namespace sessile::cpu
