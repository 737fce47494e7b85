// Philox4x32-10 (Salmon et al., 2011), and the ways in which TensorFlow turns its words into numbers.
#pragma once

#include <array>
#include <bit>
#include <cstdint>

#include "core/dtype.h"

namespace sessile::cpu {

class Philox {
 public:
  using Block = std::array<uint32_t, 4>;

  // Two words of key and four of counter, low words first: the input of an ir::Random kernel.
  explicit Philox(const uint32_t* state);

  // The stream of an op with these `seed` and `seed2` attributes.
  Philox(uint64_t seed, uint64_t seed2) : key_(seed), high_(seed2) {}

  std::array<uint32_t, 6> state() const;

  void skip(uint64_t blocks) {
    low_ += blocks;
    if (low_ < blocks) ++high_;
  }

  Block next();

 private:
  uint64_t key_;
  uint64_t low_ = 0;
  uint64_t high_;
};

// In [0, 1).
inline float uniform_float(uint32_t word) { return std::bit_cast<float>((word & 0x7fffff) | 0x3f800000) - 1; }
inline double uniform_double(uint32_t high, uint32_t low) {
  return std::bit_cast<double>((uint64_t{(high & 0xfffff) | 0x3ff00000} << 32) | low) - 1;
}

// The stream, a word at a time. A float32 takes one word, and a float64 two.
class Sampler {
 public:
  explicit Sampler(Philox philox) : philox_(philox) {}

  uint32_t word() {
    if (used_ == block_.size()) {
      block_ = philox_.next();
      used_ = 0;
    }
    return block_[used_++];
  }

  double uniform(DType dtype) {
    const uint32_t first = word();
    return dtype == kFloat32 ? uniform_float(first) : uniform_double(first, word());
  }

  // Two standard normal numbers, by Box and Muller's method, rounded at each step as arithmetic in `dtype` would be.
  std::array<double, 2> normal_pair(DType dtype);

 private:
  Philox philox_;
  Philox::Block block_{};
  size_t used_ = block_.size();
};

}  // namespace sessile::cpu
