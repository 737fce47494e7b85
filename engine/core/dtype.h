// Element types.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "core/error.h"

namespace sessile {

// The numbers are those of TensorFlow's files. An imported graph may hold others, which never run.
enum class DType : uint8_t {
  kInvalid = 0,
  kFloat32 = 1,
  kFloat64 = 2,
  kInt32 = 3,
  kUint8 = 4,
  kInt16 = 5,
  kInt8 = 6,
  kString = 7,
  kComplex64 = 8,
  kInt64 = 9,
  kBool = 10,
  kUint16 = 17,
  kComplex128 = 18,
  kResource = 20,
  kVariant = 21,
  kUint32 = 22,
  kUint64 = 23,
};
using enum DType;

// Reference dtypes such as float32_ref are only shown to users; the engine keeps a flag beside the base dtype.
inline constexpr int kReferenceOffset = 100;
constexpr DType base_dtype(DType dtype) { return DType(static_cast<int>(dtype) % kReferenceOffset); }
constexpr DType reference_dtype(DType dtype) { return DType(static_cast<int>(base_dtype(dtype)) + kReferenceOffset); }

constexpr bool is_floating(DType dtype) { return dtype == kFloat32 || dtype == kFloat64; }
constexpr bool is_complex(DType dtype) { return dtype == kComplex64 || dtype == kComplex128; }
constexpr bool is_inexact(DType dtype) { return is_floating(dtype) || is_complex(dtype); }
constexpr bool is_unsigned(DType dtype) {
  return dtype == kUint8 || dtype == kUint16 || dtype == kUint32 || dtype == kUint64;
}
constexpr bool is_integer(DType dtype) {
  return is_unsigned(dtype) || dtype == kInt8 || dtype == kInt16 || dtype == kInt32 || dtype == kInt64;
}
constexpr bool is_number(DType dtype) { return is_integer(dtype) || is_inexact(dtype); }

// The dtype of each part of a complex number. Any other dtype is its own.
constexpr DType real_dtype(DType dtype) {
  if (!is_complex(dtype)) return dtype;
  return dtype == kComplex64 ? kFloat32 : kFloat64;
}
constexpr DType complex_dtype(DType real) { return real_dtype(real) == kFloat32 ? kComplex64 : kComplex128; }

// Bytes per element; 0 for a string. A resource is an int32 handle.
int element_bytes(DType dtype);

// The finite limits of a real dtype, rounded to doubles.
double lowest(DType dtype);
double highest(DType dtype);

std::string to_text(DType dtype);
std::optional<DType> parse_dtype(std::string_view name);

// Calls `visit(T{})` with the C++ type of an integer, floating or bool dtype. Each use multiplies code by eleven, so it
// is for a few hot loops only.
template <typename Visitor>
decltype(auto) visit_real(DType dtype, Visitor&& visit) {
  switch (dtype) {
    case kFloat32:
      return visit(float{});
    case kFloat64:
      return visit(double{});
    case kInt8:
      return visit(int8_t{});
    case kInt16:
      return visit(int16_t{});
    case kInt32:
    case kResource:
      return visit(int32_t{});
    case kInt64:
      return visit(int64_t{});
    case kUint8:
      return visit(uint8_t{});
    case kUint16:
      return visit(uint16_t{});
    case kUint32:
      return visit(uint32_t{});
    case kUint64:
      return visit(uint64_t{});
    case kBool:
      return visit(bool{});
    default:
      fail(ErrorKind::kType, "expected real numbers, but the dtype is {}", dtype);
  }
}

}  // namespace sessile
