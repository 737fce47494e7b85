#include "cpu/philox.h"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace sessile::cpu {
namespace {

constexpr int kRounds = 10;
constexpr uint64_t kMultipliers[] = {0xD2511F53, 0xCD9E8D57};
constexpr uint32_t kKeySteps[] = {0x9E3779B9, 0xBB67AE85};

uint64_t joined(const uint32_t* words) { return words[0] | (uint64_t{words[1]} << 32); }
uint32_t low_word(uint64_t number) { return static_cast<uint32_t>(number); }
uint32_t high_word(uint64_t number) { return static_cast<uint32_t>(number >> 32); }

}  // namespace

Philox::Philox(const uint32_t* state) : key_(joined(state)), low_(joined(state + 2)), high_(joined(state + 4)) {}

std::array<uint32_t, 6> Philox::state() const {
  return {low_word(key_), high_word(key_), low_word(low_), high_word(low_), low_word(high_), high_word(high_)};
}

Philox::Block Philox::next() {
  Block block{low_word(low_), high_word(low_), low_word(high_), high_word(high_)};
  uint32_t key[] = {low_word(key_), high_word(key_)};
  for (int round = 0; round < kRounds; ++round) {
    const uint64_t first = kMultipliers[0] * block[0];
    const uint64_t second = kMultipliers[1] * block[2];
    block = {high_word(second) ^ block[1] ^ key[0], low_word(second), high_word(first) ^ block[3] ^ key[1],
             low_word(first)};
    key[0] += kKeySteps[0];
    key[1] += kKeySteps[1];
  }
  skip(1);
  return block;
}

std::array<double, 2> Sampler::normal_pair(DType dtype) {
  constexpr double kLeastUniform = 1e-7;  // Keeps the logarithm finite.
  const auto rounded = [dtype](double x) -> double { return dtype == kFloat32 ? static_cast<float>(x) : x; };
  const double radius = rounded(std::sqrt(-2 * rounded(std::log(std::max(uniform(dtype), rounded(kLeastUniform))))));
  const double angle = rounded(2 * std::numbers::pi * uniform(dtype));
  return {rounded(rounded(std::sin(angle)) * radius), rounded(rounded(std::cos(angle)) * radius)};
}

}  // namespace sessile::cpu
