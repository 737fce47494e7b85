// What a back end runs: kernels over numbered buffers. They hold no op names, complex numbers or strings, and no size
// in them is zero unless its field says so.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <variant>
#include <vector>

#include "core/dtype.h"
#include "core/shape.h"

namespace sessile::ir {

// Unless noted, the operands and the result share one dtype. Integers wrap, and nothing traps.
enum class Primitive : uint8_t {
  // No operands.
  kLiteral,  // The instruction's bits.
  kLoad,     // The element of one of the kernel's inputs.
  // One operand.
  kCast,     // To any dtype. A float truncates and saturates, NaN giving 0; only zero is false.
  kBitcast,  // Between a float and an integer of one width.
  kNegate,
  kAbs,
  kNot,  // Logical for bool, bitwise for integers; so are kAnd, kOr and kXor.
  // One floating operand.
  kSqrt,
  kFloor,
  kCeil,
  kRound,  // Halves go to the even neighbour.
  kExp,
  kExpm1,
  kLog,
  kLog1p,
  kSin,
  kCos,
  kTan,
  kTanh,
  kErf,
  kErfc,
  kLgamma,
  // Two operands.
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,     // Integers truncate, and give 0 for a zero divisor.
  kRemainder,  // Has the sign of the dividend, as fmod and %; an integer one is 0 for a zero divisor.
  kMin,        // NaN if either is. Bools too.
  kMax,
  kAnd,
  kOr,
  kXor,
  kShiftLeft,  // The count is in [0, width).
  kShiftRight,
  // Two floating operands.
  kPow,
  kAtan2,
  kHypot,
  // Two operands, and a bool result.
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  // A bool and two values.
  kSelect,
};

constexpr int arity(Primitive primitive) {
  if (primitive <= Primitive::kLoad) return 0;
  if (primitive < Primitive::kAdd) return 1;
  return primitive == Primitive::kSelect ? 3 : 2;
}

constexpr bool is_comparison(Primitive primitive) {
  return primitive >= Primitive::kEqual && primitive <= Primitive::kLessEqual;
}

// How a value meets the one that is already in its place.
enum class Combine : uint8_t { kReplace, kAdd, kMultiply, kMin, kMax };

struct Instruction {
  Primitive primitive;
  DType dtype;                               // Of the result.
  std::array<int32_t, 3> operands{0, 0, 0};  // Earlier instructions; for kLoad, the first is an index into the inputs.
  uint64_t bits = 0;                         // A literal's bytes as they lie in memory, zero-extended.

  bool operator==(const Instruction& other) const = default;
};

// The buffer that takes no memory: its int32 element at each position is that position.
inline constexpr int kPositions = -1;

// Element `offset + sum(index[axis] * strides[axis])` of a buffer. A stride may be zero or negative. A complex tensor
// appears as two accesses of its real dtype, with doubled strides and offsets one apart.
struct Access {
  int buffer;
  DType dtype;
  int64_t offset = 0;
  Dims strides;  // Empty for the dense operands of a dedicated kernel.

  bool operator==(const Access& other) const = default;
};

// Runs `code` at every index of `extents`, and stores one of its values in each output. An output may be the very
// elements of an input, so all loads at an index come before its stores.
struct Loop {
  struct Store {
    int32_t value;
    // Anything but kReplace is a reduction over the `reduced` axes, along which its strides are zero. The kernel starts
    // it from the identity and keeps long float sums accurate.
    Combine combine = Combine::kReplace;

    bool operator==(const Store& other) const = default;
  };

  Dims extents;               // Each above 1, with neighbours merged where every access allows. Empty for one element.
  std::vector<bool> reduced;  // For each axis. All false when no store reduces.
  std::vector<Instruction> code;
  std::vector<Store> stores;  // For each output.
};

// [batch, m, k] x [batch, k, n]. Each input has three strides, so that transposes and broadcasts cost nothing.
struct MatMul {
  int64_t batch, m, n, k;
};

// A window that slides over images in NHWC layout.
struct Window {
  struct Axis {
    int64_t input, output, size, stride, dilation, padding;  // `padding` is that before the first element.
  };

  int64_t batch;
  Axis rows, columns;
};

// The filter is [rows, columns, in_channels / groups, out_channels]. A depthwise one has a group for each input
// channel.
struct Convolution {
  enum class Pass : uint8_t {
    kForward,         // (image, filter) -> result
    kImageGradient,   // (result's gradient, filter) -> image's gradient
    kFilterGradient,  // (image, result's gradient) -> filter's gradient
  };

  Pass pass;
  Window window;
  int64_t in_channels, out_channels, groups;
};

// Padding takes no part in a maximum or an average. Among equal maxima, the first in row-major order is the one chosen.
struct Pool {
  enum class Pass : uint8_t {
    kMax,              // (image) -> result
    kMaxGradient,      // (image, result's gradient) -> image's gradient
    kAtMax,            // (image, another image) -> the other's element at each window's maximum
    kAverage,          // (image) -> result
    kAverageGradient,  // (result's gradient) -> image's gradient
  };

  Pass pass;
  Window window;
  int64_t channels;
};

// (table [outer, rows, inner], int32 indices [count]) -> [outer, count, inner]. An index out of range gives zeros.
struct Gather {
  int64_t outer, rows, inner, count;
};

// (table [rows, inner], int32 indices [count], updates [count, inner]) -> the table with each update combined into its
// row, in order. An index out of range is skipped. The output may be the table's own buffer.
struct Scatter {
  Combine combine;
  int64_t rows, inner, count;
};

// (int32 [6]: a Philox key and counter, low words first) -> `count` numbers, exactly those of TensorFlow's CPU kernels.
struct Random {
  enum class Distribution : uint8_t {
    kBits,  // The raw stream, as int32.
    kUniform,
    kNormal,
    kTruncatedNormal,
  };

  Distribution distribution;
  int64_t count;
};

// (bool scalar, real scalar) -> nothing. When the bool is true, the back end calls `raise` with the number; it throws.
struct Check {
  std::function<void(double culprit)> raise;
};

using Work = std::variant<Loop, MatMul, Convolution, Pool, Gather, Scatter, Random, Check>;

struct Kernel {
  Work work;
  std::vector<Access> inputs;
  std::vector<Access> outputs;  // A dedicated kernel has one, which is dense.

  // Set on a loop without reductions that visits the previous kernel's output in order, as its input 0; that kernel is
  // a MatMul or a Convolution. Memory is laid out so that a back end may run the loop on each tile as it is finished.
  bool is_epilogue = false;

  std::vector<int> origins;  // The graph nodes that it computes, by id.
};

}  // namespace sessile::ir
