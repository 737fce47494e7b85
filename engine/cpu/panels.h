// The float matrix product that MatMul and Convolution share: B is packed in panels, and A is read where it lies.
#pragma once

#include <vector>

#include "cpu/emit/panel_code.h"
#include "cpu/emit/routine.h"

namespace sessile::cpu {

// Strides are in bytes.
struct Matrix {
  const std::byte* first;
  uint32_t rows, columns;
  ptrdiff_t row_stride, column_stride;
};

// Writes `matrix` as panels that start `panel_stride` bytes apart. Spare columns of the last get arbitrary numbers.
void pack_panels(const Matrix& matrix, int element_bytes, std::byte* panels, size_t panel_stride);

// The bytes that so many rows and columns take as panels.
size_t packed_bytes(int64_t rows, int64_t columns, DType dtype);

using Offsets = std::vector<uint32_t>;

// Offsets `stride` apart, within each of `outer`.
Offsets nested_offsets(const Offsets& outer, int64_t count, int64_t stride);

class Multiplier {
 public:
  Multiplier() = default;

  // `form.columns` is the whole width of B. Each call takes whole panels of it, or else runs to its end.
  explicit Multiplier(PanelForm form);

  // The panels lie one after another, from `arguments.panel`.
  void run(PanelArguments arguments, uint32_t rows, uint32_t columns, int thread) const;

 private:
  PanelForm form_{};
  uint32_t width_ = 0;  // Of a panel, in elements.
  Routine whole_;
  Routine last_;
};

}  // namespace sessile::cpu
