// The Random kernel.
#include <algorithm>
#include <cmath>

#include "cpu/philox.h"
#include "cpu/step.h"

namespace sessile::cpu {
namespace {

using Distribution = ir::Random::Distribution;

// A group is 16 bytes of results, which is what one block of the stream gives when nothing is rejected.
constexpr int kGroupBytes = sizeof(Philox::Block);

// Rejection takes an unknown number of words, so each truncated number has this many set aside.
constexpr int kReservedWords = 256;
constexpr double kTruncation = 2;

template <typename T>
void fill_group(Distribution distribution, DType dtype, Sampler sampler, std::span<T> group) {
  if (distribution == Distribution::kUniform) {
    for (T& number : group) number = static_cast<T>(sampler.uniform(dtype));
    return;
  }
  size_t filled = 0;
  while (filled < group.size()) {
    for (const double number : sampler.normal_pair(dtype)) {
      const bool is_kept = distribution == Distribution::kNormal || std::abs(number) < kTruncation;
      if (is_kept && filled < group.size()) group[filled++] = static_cast<T>(number);
    }
  }
}

template <typename T>
void fill(Distribution distribution, DType dtype, Philox philox, std::span<T> numbers) {
  constexpr size_t kGroupSize = kGroupBytes / sizeof(T);
  const int blocks = distribution == Distribution::kTruncatedNormal ? kGroupSize * kReservedWords / 4 : 1;
  for (size_t first = 0; first < numbers.size(); first += kGroupSize) {
    const size_t size = std::min(kGroupSize, numbers.size() - first);
    fill_group(distribution, dtype, Sampler(philox), numbers.subspan(first, size));
    philox.skip(blocks);
  }
}

}  // namespace

void fill_random(const ir::Kernel& kernel, Buffers buffers) {
  const auto& random = std::get<ir::Random>(kernel.work);
  const ir::Access& output = kernel.outputs[0];
  const Philox philox(address_of<uint32_t>(kernel.inputs[0], buffers));
  const auto count = static_cast<size_t>(random.count);
  if (random.distribution == Distribution::kBits) {
    Sampler sampler(philox);
    std::generate_n(address_of<uint32_t>(output, buffers), count, [&] { return sampler.word(); });
  } else if (output.dtype == kFloat32) {
    fill(random.distribution, kFloat32, philox, std::span(address_of<float>(output, buffers), count));
  } else {
    fill(random.distribution, kFloat64, philox, std::span(address_of<double>(output, buffers), count));
  }
}

}  // namespace sessile::cpu
