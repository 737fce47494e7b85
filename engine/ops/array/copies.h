// Repeating and picking the elements of tensors, for ops that compute on the host.
#pragma once

#include "core/tensor.h"

namespace sessile {

// `x` with its elements repeated to fill `dims`. It is `x` itself if that has those sizes, so do not write to it.
Tensor broadcast_copy(const Tensor& x, const Dims& dims);

// Sets every element of a real or complex tensor to a real number.
void fill_with(const Tensor& tensor, double value);

// The rows of `x` at `indices`, which must be in range.
Tensor picked_rows(const Tensor& x, const Dims& indices);

}  // namespace sessile
