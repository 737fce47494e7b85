#include "ops/array/indices.h"

namespace sessile {
namespace {

// A narrow dtype could not hold the limit that it is compared with.
Array widened(Array indices) { return element_bytes(indices.dtype()) < 4 ? cast(indices, kInt32) : indices; }

}  // namespace

Array is_outside(Array indices, int64_t limit) {
  const Array wide = widened(indices);
  return (wide < 0) | (wide >= constant_like(wide, static_cast<double>(limit)));
}

Array checked_indices(Lowering& x, Array indices, int64_t limit, const char* what) {
  x.forbid(is_outside(indices, limit), indices, format("{} {} is not in [0, {})", what, "{}", limit));
  return cast(indices, kInt32);
}

Dims checked_indices(const Tensor& indices, int64_t limit, const char* what) {
  Dims all = indices.ints();
  for (const int64_t index : all) require(index >= 0 && index < limit, "{} {} is not in [0, {})", what, index, limit);
  return all;
}

Array flat_indices(Lowering& x, Array indices, const Dims& dims) {
  const bool is_lenient = x.node().attrs["bad_indices_policy"] == Value("IGNORE");
  const Dims outer = Shape(indices.dims()).slice(0, -1).dims();
  Array rows = zeros(x.flow(), kInt32, outer);
  Array is_bad = zeros(x.flow(), kBool, outer);
  for (int axis = 0; axis < indices.dim(-1); ++axis) {
    const Array index = reshape(slice_axis(indices, indices.rank() - 1, axis, 1), outer);
    rows = rows * constant_like(rows, static_cast<double>(dims[axis])) +
           (is_lenient ? cast(index, kInt32) : checked_indices(x, index, dims[axis]));
    is_bad = is_bad | is_outside(index, dims[axis]);
  }
  return is_lenient ? select(is_bad, -1, rows) : rows;
}

Shape picked_shape(const Shape& table, const Shape& indices) {
  const int64_t depth = indices.with_rank_at_least(1, "the indices")[-1];
  if (depth == kUnknown || !table.has_rank()) return {};
  require(depth <= table.rank(), "the indices of shape {} have {} coordinates each, too many for a tensor of shape {}",
          indices, depth, table);
  return indices.slice(0, -1).concat(table.slice(static_cast<int>(depth)));
}

void check_scatter_nd(const Shape& table, const Shape& indices, const Shape& updates) {
  const Shape expected = picked_shape(table, indices);
  require(updates.is_compatible(expected),
          "indices of shape {} into a tensor of shape {} need updates of shape {}, but these have shape {}", indices,
          table, expected, updates);
}

Array scatter_nd(Lowering& x, ir::Combine combine, Array table, Array indices, Array updates) {
  const Dims dims = table.dims();
  const int depth = static_cast<int>(indices.dim(-1));
  const int64_t inner = element_count(dims, depth);
  const Array rows = flat_indices(x, indices, dims);
  const Array matrix = reshape(table, {element_count(dims, 0, depth), inner});
  return reshape(scatter(combine, matrix, reshape(rows, {rows.size()}), reshape(updates, {rows.size(), inner})), dims);
}

Array positions_along(ir::Dataflow& flow, int rank, int axis, int64_t size) {
  Dims dims(rank, 1);
  dims[axis] = size;
  return iota(flow, dims, axis);
}

Array element_at(Array vector, int64_t index) { return reshape(slice_axis(vector, 0, index, 1), {}); }

Array reversed(Array x, int axis) {
  if (x.size() == 0) return x;
  Dims begin(x.rank(), 0);
  Dims steps(x.rank(), 1);
  begin[axis] = x.dim(axis) - 1;
  steps[axis] = -1;
  return slice(x, begin, Dims(x.dims()), steps);
}

Array padded(Array x, const Dims& dims, const Dims& begin, Array background) {
  if (x.dims() == dims) return x;
  return ir::assemble(dims, {{broadcast_to(background, dims), Dims(dims.size(), 0), {}}, {x, begin, {}}});
}

Array zero_like(Array x) { return zeros(x.flow(), x.dtype(), {}); }

}  // namespace sessile
