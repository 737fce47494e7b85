// The gradient of a convolution's filter: the transposed patches times the result's gradient.
#include <cstring>
#include <optional>

#include "cpu/bands.h"
#include "cpu/convolution.h"
#include "cpu/scratch.h"
#include "cpu/vector.h"

namespace sessile::cpu {
namespace {

// A band's panel and the pixels under four taps both stay in the first cache.
constexpr int64_t kBandPixels = 256;
constexpr int64_t kBlockColumns = 64;

// A small filter has too few columns to share out, so the batch is split too, whatever the number of threads.
constexpr int64_t kMaxParts = 8;
constexpr int64_t kPartsBytes = 512 << 10;

// Pixels a large power of two apart would compete for a few sets of the cache.
int64_t staggered(int64_t pixel_bytes) { return pixel_bytes % 128 == 0 ? pixel_bytes + kCacheLineBytes : pixel_bytes; }

class FilterGradient final : public Step {
 public:
  explicit FilterGradient(const ir::Kernel& kernel)
      : kernel_(kernel), convolution_(std::get<ir::Convolution>(kernel.work)), dtype_(kernel.outputs[0].dtype) {
    const auto& [pass, window, in_channels, out_channels, groups] = convolution_;
    const int64_t bytes = element_bytes(dtype_);
    filter_bytes_ = filter_size(convolution_) * bytes;
    int64_t bytes_per_thread = 0;
    if (!is_depthwise(convolution_)) {
      const int64_t copied = in_channels / groups * bytes;
      const Bands& bands =
          bands_.emplace(window, Bands::Layout{in_channels * bytes, copied, staggered(copied)}, kBandPixels);
      const Offsets taps = nested_offsets(bands.tap_rows(), window.columns.size, bands.tap_step());
      a_rows_ = nested_offsets(taps, in_channels / groups, bytes);
      c_rows_ = nested_offsets({0}, std::ssize(a_rows_), out_channels * bytes);
      segments_ = bands.window_rows();
      columns_ = piece_size(out_channels / groups, kBlockColumns);
      blocks_ = groups * divide_up(out_channels / groups, columns_);
      multiplier_ =
          Multiplier({dtype_, static_cast<uint32_t>(out_channels / groups), static_cast<uint32_t>(bands.window_step()),
                      static_cast<uint32_t>(window.columns.output)});
      panel_bytes_ = packed_bytes(bands.most_pixels(), columns_, dtype_);
      bytes_per_thread = panel_bytes_ + bands.copy_bytes();
    }
    pieces_ = bands_ ? bands_->count() : window.batch * window.rows.output;
    parts_ = std::clamp<int64_t>(kPartsBytes / filter_bytes_, 1, std::min(kMaxParts, pieces_));
    scratch_ = Scratch((parts_ - 1) * filter_bytes_, bytes_per_thread);
  }

  void run(Buffers buffers) override {
    std::byte* result = address_of(kernel_.outputs[0], buffers);
    const auto part_at = [&](int64_t part) {
      return part == 0 ? result : scratch_.common() + (part - 1) * filter_bytes_;
    };
    for_each_task(parts_ * blocks_, is_worth_sharing(cycles_of(convolution_)), [&](uint32_t task, int thread) {
      const int64_t part = task / blocks_;
      const int64_t first = part * pieces_ / parts_;
      if (!bands_) std::memset(part_at(part), 0, filter_bytes_);
      for (int64_t piece = first; piece < (part + 1) * pieces_ / parts_; ++piece) {
        bands_ ? run_band(buffers, bands_->band(piece), task % blocks_, part_at(part), piece > first, thread)
               : convolve_depthwise(kernel_, buffers, piece, 1, part_at(part));
      }
    });
    for (int64_t part = 1; part < parts_; ++part) add_to(dtype_, result, part_at(part), filter_size(convolution_));
  }

 private:
  void run_band(Buffers buffers, const Bands::Band& band, int64_t block, std::byte* sum, bool accumulates,
                int thread) const {
    const auto& [pass, window, in_channels, out_channels, groups] = convolution_;
    const int bytes = element_bytes(dtype_);
    const int64_t group = block % groups;
    const int64_t column = block / groups * columns_;
    const auto columns = static_cast<uint32_t>(std::min(columns_, out_channels / groups - column));
    const int64_t channel = group * out_channels / groups + column;
    std::byte* panels = scratch_.of_thread(thread);
    std::byte* copy = panels + panel_bytes_;

    const std::byte* gradient =
        address_of(kernel_.inputs[1], buffers) + (band.first_pixel * out_channels + channel) * bytes;
    pack_panels({gradient, band.pixels, columns, static_cast<ptrdiff_t>(out_channels * bytes), bytes}, bytes, panels,
                band.pixels * kPanelBytes);
    bands_->copy(band, address_of(kernel_.inputs[0], buffers) + group * in_channels / groups * bytes, copy);
    const auto run = static_cast<uint32_t>(window.columns.output);
    multiplier_.run({copy, a_rows_.data(), segments_.data(), band.pixels / run, run, panels, sum + channel * bytes,
                     c_rows_.data(), accumulates},
                    a_rows_.size(), columns, thread);
  }

  const ir::Kernel& kernel_;
  const ir::Convolution& convolution_;
  DType dtype_;
  int64_t filter_bytes_;
  int64_t pieces_;  // Bands, or rows of windows if it is depthwise.
  int64_t parts_;
  Scratch scratch_;

  std::optional<Bands> bands_;  // None if it is depthwise.
  int64_t blocks_ = 1;          // Of columns, in all groups.
  int64_t columns_ = 0;         // Of a block.
  int64_t panel_bytes_ = 0;
  Offsets a_rows_, c_rows_, segments_;
  Multiplier multiplier_;
};

}  // namespace

std::unique_ptr<Step> prepare_filter_gradient(const ir::Kernel& kernel) {
  return std::make_unique<FilterGradient>(kernel);
}

}  // namespace sessile::cpu
