#include "cpu/bands.h"

#include <algorithm>
#include <cstring>

#include "cpu/step.h"
#include "cpu/window.h"

namespace sessile::cpu {
namespace {

// A copy should fit in the second cache.
constexpr int64_t kWantedBytes = 256 << 10;

// The padded pixels that so many windows cover.
int64_t reach(const ir::Window::Axis& axis, int64_t windows) {
  return (windows - 1) * axis.stride + (axis.size - 1) * axis.dilation + 1;
}

}  // namespace

Bands::Bands(const ir::Window& window, Layout layout, int64_t wanted_pixels) : window_(window), layout_(layout) {
  const auto& [batch, rows, columns] = window;
  line_bytes_ = checked_bytes(kUint8, {reach(columns, columns.output), layout.pixel});
  const int64_t wanted_rows =
      std::max<int64_t>(1, std::min(wanted_pixels / columns.output, kWantedBytes / line_bytes_ / rows.stride));
  rows_ = divide_up(rows.output, divide_up(rows.output, wanted_rows));
  lines_ = reach(rows, rows_);
  const int64_t image_bytes = checked_bytes(kUint8, {lines_, line_bytes_});
  if (rows_ == rows.output)
    images_ = std::clamp<int64_t>(std::min(wanted_rows / rows_, kWantedBytes / image_bytes), 1, batch);
}

uint32_t Bands::count() const { return divide_up(window_.batch, images_) * divide_up(window_.rows.output, rows_); }

Bands::Band Bands::band(uint32_t index) const {
  const int64_t per_image = divide_up(window_.rows.output, rows_);
  Band band{.image = index / per_image * images_, .row = index % per_image * rows_};
  band.images = std::min(images_, window_.batch - band.image);
  band.rows = std::min(rows_, window_.rows.output - band.row);
  band.first_pixel = band.image * output_pixels(window_) + band.row * window_.columns.output;
  band.pixels = band.images * band.rows * window_.columns.output;
  return band;
}

void Bands::copy(const Band& band, const std::byte* source, std::byte* to) const {
  const auto& [batch, rows, columns] = window_;
  const auto [source_pixel, copied, pixel] = layout_;
  const int64_t first = std::max<int64_t>(0, -columns.padding);
  const int64_t count = std::min(columns.input, reach(columns, columns.output) - columns.padding) - first;
  const int64_t lines = reach(rows, band.rows);
  for (int64_t image = band.image; image < band.image + band.images; ++image) {
    for (int64_t line = 0; line < lines; ++line, to += line_bytes_) {
      if (line % rows.dilation > (band.rows - 1) * rows.stride) continue;  // No tap falls on it.
      std::memset(to, 0, line_bytes_);
      const int64_t y = band.row * rows.stride - rows.padding + line;
      if (y < 0 || y >= rows.input || count <= 0) continue;
      const std::byte* from = source + ((image * rows.input + y) * columns.input + first) * source_pixel;
      std::byte* inside = to + (first + columns.padding) * pixel;
      if (source_pixel == copied && pixel == copied) {
        std::memcpy(inside, from, count * copied);
      } else {
        for (int64_t x = 0; x < count; ++x) std::memcpy(inside + x * pixel, from + x * source_pixel, copied);
      }
    }
  }
}

Offsets Bands::window_rows() const {
  return nested_offsets(nested_offsets({0}, images_, lines_ * line_bytes_), rows_, window_.rows.stride * line_bytes_);
}

Offsets Bands::tap_rows() const { return nested_offsets({0}, window_.rows.size, window_.rows.dilation * line_bytes_); }

Offsets Bands::result_offsets(int64_t image_stride, int64_t row_stride, int64_t column_stride) const {
  const Offsets rows = nested_offsets(nested_offsets({0}, images_, image_stride), rows_, row_stride);
  return nested_offsets(rows, window_.columns.output, column_stride);
}

}  // namespace sessile::cpu
