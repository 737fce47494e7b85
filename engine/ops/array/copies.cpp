#include "ops/array/copies.h"

namespace sessile {

Tensor broadcast_copy(const Tensor& x, const Dims& dims) {
  if (x.dims() == dims) return x;
  Tensor copy(x.dtype(), dims);
  const Dims strides = dense_strides(x.dims());
  const int added_axes = copy.rank() - x.rank();
  for (int64_t i = 0; i < copy.size(); ++i) {
    int64_t source = 0;
    int64_t rest = i;
    for (int axis = x.rank() - 1; axis >= 0; --axis) {
      source += rest % x.dim(axis) * strides[axis];
      rest /= dims[added_axes + axis];
    }
    copy.copy_from(i, x, source, 1);
  }
  return copy;
}

void fill_with(const Tensor& tensor, double value) {
  const Tensor element = Tensor::scalar(tensor.dtype(), value);
  for (int64_t i = 0; i < tensor.size(); ++i) tensor.copy_from(i, element, 0, 1);
}

Tensor picked_rows(const Tensor& x, const Dims& indices) {
  const int64_t width = element_count(x.dims(), 1);
  Tensor rows(x.dtype(), Shape(x.dims()).with_dim(0, std::ssize(indices)).dims());
  for (int64_t i = 0; i < std::ssize(indices); ++i) rows.copy_from(i * width, x, indices[i] * width, width);
  return rows;
}

}  // namespace sessile
