// Putting elements at their coordinates, in a new tensor.
#include "ops/array/indices.h"
#include "ops/array/sibling.h"
#include "ops/array/sizes.h"

namespace sessile {
namespace {

using ir::Combine;

Shapes scatter_nd_shape(OpContext& c) {
  c.shape(2).with_rank(1, "the shape");
  const Shape shape = c.as_shape(2);
  require(shape.is_full() || !is_running(c), "the shape {} has a negative size", shape.dims());
  check_scatter_nd(shape, c.shape(0), c.shape(1));
  return {shape};
}

Arrays lower_scatter_nd(Lowering& x) {
  const Array blank = zeros(x.flow(), x.output_dtype(), x.output_dims());
  return {scatter_nd(x, blank.dtype() == kBool ? Combine::kMax : Combine::kAdd, blank, x[0], x[1])};
}

Gradients scatter_nd_gradient(Backward& b) { return {{}, sibling(b.node, "GatherNd", {b.dy(), b.x(0)})}; }

Shapes updated_shape(OpContext& c) {
  check_scatter_nd(c.shape(0).with_rank_at_least(1), c.shape(1), c.shape(2));
  return same_shape(c);
}

Arrays updated(Lowering& x, Combine combine, Array updates) { return {scatter_nd(x, combine, x[0], x[1], updates)}; }

Output at_indices(const Backward& b, Output tensor) { return sibling(b.node, "GatherNd", {tensor, b.x(1)}); }

Gradients update_gradient(Backward& b) {
  return {sibling(b.node, "TensorScatterUpdate", {b.dy(), b.x(1), zeros_like(b.x(2))}), {}, at_indices(b, b.dy())};
}

// Equal candidates for a minimum or a maximum share its gradient.
Gradients extreme_gradient(Backward& b) {
  const Output kept = cast(op("Equal", {b.x(0), b.y()}), b.y().dtype());
  const Output taken = cast(op("Equal", {b.x(2), at_indices(b, b.y())}), b.y().dtype());
  const Output share = b.dy() / sibling(b.node, "TensorScatterAdd", {kept, b.x(1), taken});
  return {share * kept, {}, at_indices(b, share) * taken};
}

// [count, coordinates], from a matrix of that shape, a vector of single coordinates, or one of them.
Shape listed_coordinates(const Shape& indices) {
  require(indices.rank() <= 2, "the indices must be a scalar, a vector or a matrix, but have shape {}", indices);
  return indices.concat(Dims(2, 1)).slice(0, 2).with_rank(2);
}

Shapes sparse_to_dense_shape(OpContext& c) {
  const Shape listed = listed_coordinates(c.shape(0));
  const Shape shape = c.as_shape(1);
  require(shape.is_full() || !is_running(c), "the shape {} has a negative size", shape.dims());
  require(shape.is_compatible(Shape::of_rank(listed[1])), "{} coordinates do not fit the shape {}", listed[1], shape);
  require(c.shape(2).rank() == 0 || c.shape(2).is_compatible({listed[0]}),
          "{} indices need a scalar or as many values, but those have shape {}", listed[0], c.shape(2));
  c.shape(3).with_rank(0, "the default value");
  return {shape};
}

Arrays lower_sparse_to_dense(Lowering& x) {
  const Array indices = reshape(x[0], listed_coordinates(x.shape(0)).dims());
  const int64_t count = indices.dim(0);
  if (x.attr("validate_indices").as_bool() && count > 1) {
    const Array places = flat_indices(x, indices, x.output_dims());
    x.forbid(slice_axis(places, 0, 1, count - 1) <= slice_axis(places, 0, 0, count - 1),
             iota(x.flow(), {count - 1}, 0) + 1, "index number {} repeats or is out of order");
  }
  return {scatter_nd(x, Combine::kReplace, broadcast_to(x[3], x.output_dims()), indices, broadcast_to(x[2], {count}))};
}

Gradients sparse_to_dense_gradient(Backward& b) {
  const Output values = op("GatherNd", {b.dy(), reshape(b.x(0), {-1, rank_of(b.dy())})});
  return {{}, {}, unbroadcast(values, b.x(2)), reduce_sum(b.dy(), all_axes(b.dy())) - reduce_sum(values, 0)};
}

#define INDEX_POLICY "bad_indices_policy: ''|'DEFAULT'|'ERROR'|'IGNORE' = ''"
#define TENSOR_SCATTER(kind, dtypes) \
  "TensorScatter" kind "(tensor: T, indices: Tindices, updates: T) -> T; T: " dtypes ", Tindices: index, " INDEX_POLICY

constexpr OpDef kOps[] = {
    {.signature = "ScatterNd(indices: Tindices, updates: T, shape: Tindices) -> T; T: number|bool, "
                  "Tindices: int16|index, " INDEX_POLICY,
     .api = "scatterNd|manip.scatterNd(indices, updates, shape: Sizes, badIndicesPolicy = '', name?)",
     .doc = "Zeros, with `updates` added at the coordinates along the last axis of `indices`.",
     .shape = scatter_nd_shape,
     .lower = lower_scatter_nd,
     .gradient = scatter_nd_gradient},
    {.signature = "SparseToDense(sparse_indices: Tindices, output_shape: Tindices, sparse_values: T, default_value: T) "
                  "-> T; validate_indices = true, T: any, Tindices: index",
     .api = "sparseToDense(sparseIndices, outputShape: Sizes, sparseValues, defaultValue: TensorLike = 0, "
            "validateIndices = true, name?)",
     .doc = "A tensor with the given values at sorted coordinates, and a default elsewhere.",
     .shape = sparse_to_dense_shape,
     .lower = lower_sparse_to_dense,
     .gradient = sparse_to_dense_gradient},
    {.signature = TENSOR_SCATTER("Update", "any"),
     .api = "tensorScatterNdUpdate|tensorScatterUpdate(tensor, indices, updates, name?)",
     .doc = "A copy with `updates` written at the given coordinates.",
     .shape = updated_shape,
     .lower = [](Lowering& x) { return updated(x, Combine::kReplace, x[2]); },
     .gradient = update_gradient},
    {.signature = TENSOR_SCATTER("Add", "number"),
     .api = "tensorScatterNdAdd|tensorScatterAdd(tensor, indices, updates, badIndicesPolicy = '', name?)",
     .doc = "A copy with `updates` added at the given coordinates.",
     .shape = updated_shape,
     .lower = [](Lowering& x) { return updated(x, Combine::kAdd, x[2]); },
     .gradient = [](Backward& b) -> Gradients { return {b.dy(), {}, at_indices(b, b.dy())}; }},
    {.signature = TENSOR_SCATTER("Sub", "number"),
     .api = "tensorScatterNdSub|tensorScatterSub(tensor, indices, updates, badIndicesPolicy = '', name?)",
     .doc = "A copy with `updates` subtracted at the given coordinates.",
     .shape = updated_shape,
     .lower = [](Lowering& x) { return updated(x, Combine::kAdd, -x[2]); },
     .gradient = [](Backward& b) -> Gradients { return {b.dy(), {}, -at_indices(b, b.dy())}; }},
    {.signature = TENSOR_SCATTER("Min", "real"),
     .api = "tensorScatterNdMin(tensor, indices, updates, badIndicesPolicy = '', name?)",
     .doc = "A copy that is lowered to `updates` at the given coordinates.",
     .shape = updated_shape,
     .lower = [](Lowering& x) { return updated(x, Combine::kMin, x[2]); },
     .gradient = extreme_gradient},
    {.signature = TENSOR_SCATTER("Max", "real"),
     .api = "tensorScatterNdMax(tensor, indices, updates, badIndicesPolicy = '', name?)",
     .doc = "A copy that is raised to `updates` at the given coordinates.",
     .shape = updated_shape,
     .lower = [](Lowering& x) { return updated(x, Combine::kMax, x[2]); },
     .gradient = extreme_gradient},
};
const OpTable kRegistered(kOps);

}  // namespace
}  // namespace sessile
