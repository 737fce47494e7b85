// Runs kernels on tensors, for the tests of the CPU back end.
#pragma once

#include <cmath>
#include <initializer_list>
#include <stdexcept>

#include "core/tensor.h"
#include "cpu/executable.h"
#include "cpu/philox.h"

// GoogleTest comes as a native library, so in WebAssembly runner.cpp runs these tests. Both report what one throws.
#ifdef __EMSCRIPTEN__
bool add_test(const char* name, void (*test)());
#define TEST(suite, name)                                              \
  void suite##name();                                                  \
  const bool k##suite##name = add_test(#suite "." #name, suite##name); \
  void suite##name()
#else
#include <gtest/gtest.h>
#endif

namespace sessile::cpu {

template <typename... Arguments>
void expect(bool condition, const char* pattern, const Arguments&... arguments) {
  if (!condition) throw std::runtime_error(format(pattern, arguments...));
}

inline void for_each_seed(int count, void (*test)(int seed)) {
  for (int seed = 0; seed < count; ++seed) {
    try {
      test(seed);
    } catch (const std::runtime_error& failure) {
      expect(false, "seed {}: {}", seed, failure.what());
    }
  }
}

inline constexpr Mode kModes[] = {Mode::kGenerated, Mode::kInterpreted};

class Dice {
 public:
  explicit Dice(uint64_t seed) : sampler_(Philox(seed, 0)) {}

  int64_t between(int64_t least, int64_t greatest) { return least + sampler_.word() % (greatest - least + 1); }
  bool one_in(int count) { return between(1, count) == 1; }
  double fraction() { return sampler_.uniform(kFloat64); }
  uint64_t bits() { return (uint64_t{sampler_.word()} << 32) | sampler_.word(); }

  template <typename Items>
  auto pick(const Items& items) {
    return std::begin(items)[between(0, std::ssize(items) - 1)];
  }
  template <typename T>
  T pick(std::initializer_list<T> items) {
    return pick<std::initializer_list<T>>(items);
  }

  // Small whole numbers, whose sums and products are exact in any order.
  Tensor whole_numbers(DType dtype, int64_t count) {
    Tensor tensor(dtype, {count});
    for (int64_t i = 0; i < count; ++i) tensor.set_integer(i, between(-3, 3));
    return tensor;
  }

 private:
  Sampler sampler_;
};

inline void run(std::span<const ir::Kernel> kernels, const Tensors& tensors, Mode mode) {
  std::vector<std::byte*> buffers;
  for (const Tensor& tensor : tensors) buffers.push_back(tensor.bytes());
  Executable(kernels, mode).run(buffers);
}

// A dedicated kernel whose dense inputs are `tensors`, and whose output is the last of them.
inline ir::Kernel kernel_over(ir::Work work, const Tensors& tensors) {
  ir::Kernel kernel{std::move(work)};
  for (int i = 0; i < std::ssize(tensors); ++i) {
    (i + 1 < std::ssize(tensors) ? kernel.inputs : kernel.outputs).push_back({i, tensors[i].dtype()});
  }
  return kernel;
}

inline void expect_equal(const Tensor& actual, const Tensor& expected) {
  for (int64_t i = 0; i < expected.size(); ++i) {
    const double a = actual.number(i);
    const double b = expected.number(i);
    const bool is_equal = is_floating(expected.dtype()) ? a == b || (std::isnan(a) && std::isnan(b))
                                                        : actual.integer(i) == expected.integer(i);
    expect(is_equal, "element {} is {}, not {}", i, a, b);
  }
}

inline void expect_ints(const Tensor& actual, const Dims& expected) {
  expect(actual.ints() == expected, "got {}, not {}", actual.ints(), expected);
}

}  // namespace sessile::cpu
