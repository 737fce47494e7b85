// The Gather and Scatter kernels.
#include <algorithm>
#include <cstring>

#include "cpu/cells.h"
#include "cpu/step.h"
#include "cpu/vector.h"

namespace sessile::cpu {
namespace {

// A call of memcpy costs more than a single element does.
void copy_row(std::byte* to, const std::byte* from, size_t bytes) {
  if (bytes == 4 || bytes == 8)
    return store_cell(to, static_cast<int>(bytes), load_cell(from, static_cast<int>(bytes)));
  std::memcpy(to, from, bytes);
}

void combine_row(ir::Combine combine, DType dtype, std::byte* row, const std::byte* update, size_t size) {
  if (combine == ir::Combine::kAdd && is_floating(dtype)) return add_to(dtype, row, update, size);
  const int bytes = element_bytes(dtype);
  if (combine == ir::Combine::kReplace) return copy_row(row, update, size * bytes);
  const Arithmetic operation{primitive_of(combine, dtype), dtype, dtype};
  for (size_t at = 0; at < size * bytes; at += bytes) {
    Cell value = load_cell(row + at, bytes);
    const Cell other = load_cell(update + at, bytes);
    apply(operation, {&value, &other}, &value, 1);
    store_cell(row + at, bytes, value);
  }
}

}  // namespace

void gather(const ir::Kernel& kernel, Buffers buffers) {
  const auto [outer, rows, inner, count] = std::get<ir::Gather>(kernel.work);
  const std::byte* table = address_of(kernel.inputs[0], buffers);
  const std::span indices(address_of<int32_t>(kernel.inputs[1], buffers), count);
  std::byte* result = address_of(kernel.outputs[0], buffers);
  const size_t row_bytes = inner * element_bytes(kernel.outputs[0].dtype);
  for (int64_t i = 0; i < outer; ++i, table += rows * row_bytes) {
    for (const int32_t index : indices) {
      if (index >= 0 && index < rows) {
        copy_row(result, table + index * row_bytes, row_bytes);
      } else {
        std::memset(result, 0, row_bytes);
      }
      result += row_bytes;
    }
  }
}

void scatter(const ir::Kernel& kernel, Buffers buffers) {
  const auto [combine, rows, inner, count] = std::get<ir::Scatter>(kernel.work);
  const DType dtype = kernel.outputs[0].dtype;
  const std::byte* table = address_of(kernel.inputs[0], buffers);
  const std::byte* update = address_of(kernel.inputs[2], buffers);
  std::byte* result = address_of(kernel.outputs[0], buffers);
  const size_t row_bytes = inner * element_bytes(dtype);
  if (result != table) std::memcpy(result, table, rows * row_bytes);
  for (const int32_t index : std::span(address_of<int32_t>(kernel.inputs[1], buffers), count)) {
    if (index >= 0 && index < rows) combine_row(combine, dtype, result + index * row_bytes, update, inner);
    update += row_bytes;
  }
}

}  // namespace sessile::cpu
