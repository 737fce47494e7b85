#include "training/backprop/sums.h"

#include <algorithm>

#include "ops/build.h"

namespace sessile {
namespace {

Gradient concatenate(Gradients terms) {
  unify_index_types(terms);
  Outputs values;
  Outputs indices;
  for (const Gradient& term : terms) {
    values.push_back(term.values);
    indices.push_back(term.indices);
  }
  return {op("ConcatV2", {values, 0}, {}, "concat"), op("ConcatV2", {indices, 0}, {}, "concat"), terms[0].dense_shape};
}

void widen(Gradients& sparse, Output Gradient::* part) {
  const auto is_wide = [part](const Gradient& term) { return term.*part && (term.*part).dtype() == kInt64; };
  if (std::ranges::none_of(sparse, is_wide)) return;
  for (Gradient& term : sparse) {
    if (term.*part) term.*part = cast(term.*part, kInt64);
  }
}

}  // namespace

Output value_shape_of(Output x) {
  if (x.dtype() != kResource) return shape_of(x);
  const Shape shape = value_shape(x);
  return shape.is_full() ? constant(Tensor::of_ints(shape.dims())) : op("VariableShape", {x});
}

Output zeros_for(Output x) {
  const Output zeros = fill(value_shape_of(x), 0, value_dtype(x), "zeros");
  zeros.refine_shape(value_shape(x));
  return zeros;
}

Gradient sum_of(const Gradients& terms, AggregationMethod aggregation) {
  if (terms.size() <= 1) return terms.empty() ? Gradient() : terms[0];
  if (std::ranges::all_of(terms, &Gradient::is_sparse)) return concatenate(terms);

  Outputs dense;
  for (const Gradient& term : terms) dense.push_back(term.dense());
  if (aggregation == AggregationMethod::kAddN) return op("AddN", {dense});
  Output total = dense[0];
  for (size_t i = 1; i < dense.size(); ++i) total = op("AddN", {Outputs{total, dense[i]}});
  return total;
}

void unify_index_types(Gradients& sparse) {
  widen(sparse, &Gradient::indices);
  widen(sparse, &Gradient::dense_shape);
}

}  // namespace sessile
