// The MatMul kernel.
#include "cpu/cells.h"
#include "cpu/step.h"

namespace sessile::cpu {

void multiply_matrices(const ir::Kernel& kernel, Buffers buffers) {
  const auto [batch, m, n, k] = std::get<ir::MatMul>(kernel.work);
  const DType dtype = kernel.outputs[0].dtype;
  const int bytes = element_bytes(dtype);
  const Dims& a_strides = kernel.inputs[0].strides;
  const Dims& b_strides = kernel.inputs[1].strides;
  const std::byte* a = address_of(kernel.inputs[0], buffers);
  const std::byte* b = address_of(kernel.inputs[1], buffers);
  std::byte* result = address_of(kernel.outputs[0], buffers);
  for (int64_t row = 0; row < batch * m; ++row) {
    for (int64_t column = 0; column < n; ++column, result += bytes) {
      const std::byte* left = a + (row / m * a_strides[0] + row % m * a_strides[1]) * bytes;
      const std::byte* right = b + (row / m * b_strides[0] + column * b_strides[2]) * bytes;
      double real = 0;
      Cell integer = 0;
      for (int64_t i = 0; i < k; ++i) {
        const Cell x = load_cell(left + i * a_strides[2] * bytes, bytes);
        const Cell y = load_cell(right + i * b_strides[1] * bytes, bytes);
        if (is_floating(dtype)) real += number_in(x, dtype) * number_in(y, dtype);
        integer += x * y;
      }
      store_cell(result, bytes, is_floating(dtype) ? cell_of(real, dtype) : integer);
    }
  }
}

}  // namespace sessile::cpu
