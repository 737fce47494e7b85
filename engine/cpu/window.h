// Walking the windows of a convolution or a pooling.
#pragma once

#include <algorithm>

#include "ir/kernel.h"

namespace sessile::cpu {

// The taps of one window, along one axis, that fall inside the image.
struct Taps {
  Taps(const ir::Window::Axis& axis, int64_t output) : origin(output * axis.stride - axis.padding), end(axis.size) {
    if (origin < 0) begin = (axis.dilation - 1 - origin) / axis.dilation;
    if (origin + (end - 1) * axis.dilation >= axis.input) {
      end = (axis.input - origin + axis.dilation - 1) / axis.dilation;
    }
    end = std::max(begin, end);
  }

  int64_t count() const { return end - begin; }

  int64_t origin;  // Where tap 0 falls.
  int64_t begin = 0;
  int64_t end;
};

// One window's pixels inside the image, in row-major order.
struct Patch {
  size_t output;  // The pixel of the result. Pixels are numbered across the batch.
  size_t first;   // The first pixel of the image.
  size_t first_tap;
  size_t rows, columns;
  size_t row_step, column_step, taps_per_row;

  // Calls `visit(pixel, tap)`.
  template <typename Visitor>
  void for_each_tap(Visitor visit) const {
#pragma nounroll
    for (size_t row = 0; row < rows; ++row) {
#pragma nounroll
      for (size_t column = 0; column < columns; ++column) {
        visit(first + row * row_step + column * column_step, first_tap + row * taps_per_row + column);
      }
    }
  }
};

// Calls `visit(patch)` for each window in some rows of the result, which are numbered across the batch.
template <typename Visitor>
void for_each_patch(const ir::Window& window, int64_t first_row, int64_t row_count, Visitor visit) {
  const auto& [batch, rows, columns] = window;
  Patch patch{};
  patch.output = first_row * columns.output;
  patch.row_step = rows.dilation * columns.input;
  patch.column_step = columns.dilation;
  patch.taps_per_row = columns.size;
  for (int64_t row = first_row; row < first_row + row_count; ++row) {
    const Taps down(rows, row % rows.output);
    const int64_t top = row / rows.output * rows.input + down.origin + down.begin * rows.dilation;
    patch.rows = down.count();
    for (int64_t x = 0; x < columns.output; ++x, ++patch.output) {
      const Taps across(columns, x);
      patch.columns = across.count();
      patch.first = top * columns.input + across.origin + across.begin * columns.dilation;
      patch.first_tap = down.begin * columns.size + across.begin;
      visit(patch);
    }
  }
}

inline int64_t input_pixels(const ir::Window& window) { return window.rows.input * window.columns.input; }
inline int64_t output_pixels(const ir::Window& window) { return window.rows.output * window.columns.output; }
inline int64_t tap_count(const ir::Window& window) { return window.rows.size * window.columns.size; }

}  // namespace sessile::cpu
