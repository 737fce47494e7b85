#include "ops/math/accumulate.h"

#include <algorithm>
#include <cmath>
#include <complex>
#include <span>
#include <vector>

namespace sessile {
namespace {

using ir::Combine;

template <typename T>
void add_or_multiply(Combine combine, T* into, const T* from, ptrdiff_t count) {
  const ptrdiff_t step = count < 0 ? -1 : 1;
  for (ptrdiff_t i = 0; i != count; i += step)
    into[i] = combine == Combine::kAdd ? into[i] + from[i] : into[i] * from[i];
}

// A NaN wins.
template <typename T>
void keep_extreme(Combine combine, T* into, const T* from, ptrdiff_t count) {
  const ptrdiff_t step = count < 0 ? -1 : 1;
  for (ptrdiff_t i = 0; i != count; i += step) {
    const bool wins = combine == Combine::kMin ? from[i] < into[i] : from[i] > into[i];
    if (wins || std::isnan(from[i])) into[i] = from[i];
  }
}

}  // namespace

DType widest_dtype(DType dtype) {
  if (is_complex(dtype)) return kComplex128;
  if (is_floating(dtype)) return kFloat64;
  return is_unsigned(dtype) ? kUint64 : kInt64;
}

void accumulate(Combine combine, const Tensor& into, int64_t index, const Tensor& from, int64_t from_index,
                int64_t count) {
  const auto apply = [&]<typename T>(void (*loop)(Combine, T*, const T*, ptrdiff_t)) {
    loop(combine, into.data<T>() + index, from.data<T>() + from_index, static_cast<ptrdiff_t>(count));
  };
  const DType dtype = into.dtype();
  if (combine == Combine::kMin || combine == Combine::kMax) {
    if (dtype == kFloat64) return apply(keep_extreme<double>);
    return dtype == kInt64 ? apply(keep_extreme<int64_t>) : apply(keep_extreme<uint64_t>);
  }
  if (dtype == kComplex128) return apply(add_or_multiply<std::complex<double>>);
  // Unsigned arithmetic wraps as signed tensors must.
  return dtype == kFloat64 ? apply(add_or_multiply<double>) : apply(add_or_multiply<uint64_t>);
}

Tensor averaged(const Tensor& rows, const Dims& ids, double power) {
  if (power == 0 || rows.size() == 0) return rows;
  std::vector<double> counts(rows.dim(0));
  for (const int64_t id : ids) ++counts[id];
  const Tensor means = rows.cast(is_complex(rows.dtype()) ? kComplex128 : kFloat64).clone();
  const std::span parts(means.data<double>(), means.byte_size() / sizeof(double));
  for (size_t row = 0; row < counts.size(); ++row) {
    const size_t width = parts.size() / counts.size();
    const double divisor = std::pow(std::max(counts[row], 1.0), power);
    for (double& part : parts.subspan(row * width, width)) part /= divisor;
  }
  return means;
}

}  // namespace sessile
