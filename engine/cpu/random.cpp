// The Random kernel.
#include <algorithm>
#include <cmath>

#include "cpu/philox.h"
#include "cpu/step.h"
#include "cpu/threads.h"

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
void fill(Distribution distribution, DType dtype, Philox start, std::span<T> numbers) {
  constexpr size_t kGroupSize = kGroupBytes / sizeof(T);
  const int blocks = distribution == Distribution::kTruncatedNormal ? kGroupSize * kReservedWords / 4 : 1;
  const double cycles = static_cast<double>(numbers.size()) * (distribution == Distribution::kUniform ? 10 : 80);
  for_each_task(divide_up(numbers.size(), kGroupSize), is_worth_sharing(cycles), [&](uint32_t group, int) {
    Philox philox = start;
    philox.skip(uint64_t{group} * blocks);
    const std::span<T> rest = numbers.subspan(group * kGroupSize);
    fill_group(distribution, dtype, Sampler(philox), rest.first(std::min(kGroupSize, rest.size())));
  });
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
