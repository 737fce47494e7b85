// A convolution works on bands: a few rows of an image, or a few small images, copied with their padding.
#pragma once

#include "cpu/panels.h"
#include "ir/kernel.h"

namespace sessile::cpu {

// In a padded copy every window is whole, so the matrix of patches is only a table of offsets.
class Bands {
 public:
  // Counted in the convolution's result, where a band's pixels are consecutive.
  struct Band {
    int64_t image, images, row, rows;
    uint32_t first_pixel, pixels;
  };

  struct Layout {
    int64_t source_pixel;  // Bytes from one pixel of the image to the next.
    int64_t copied;        // Those of them that belong to one group of channels.
    int64_t pixel;         // Bytes from one pixel of the copy to the next.
  };

  Bands(const ir::Window& window, Layout layout, int64_t wanted_pixels);

  uint32_t count() const;
  Band band(uint32_t index) const;
  int64_t most_pixels() const { return images_ * rows_ * window_.columns.output; }

  int64_t copy_bytes() const { return images_ * lines_ * line_bytes_; }
  void copy(const Band& band, const std::byte* source, std::byte* to) const;

  // Offsets within a copy: of the first window in each row of the result, and of each row of taps in a window.
  Offsets window_rows() const;
  Offsets tap_rows() const;
  int64_t window_step() const { return window_.columns.stride * layout_.pixel; }
  int64_t tap_step() const { return window_.columns.dilation * layout_.pixel; }

  // The offset of each pixel of a band in a result with these strides.
  Offsets result_offsets(int64_t image_stride, int64_t row_stride, int64_t column_stride) const;

 private:
  ir::Window window_;
  Layout layout_;
  int64_t line_bytes_;
  int64_t images_ = 1;  // Of a full band.
  int64_t rows_;
  int64_t lines_;  // Of the copy, for each image.
};

}  // namespace sessile::cpu
