// Sums of chosen rows by segment, for imported graphs. An op and that of its gradient move the same rows in opposite
// directions. The public functions are made of other ops, which also run on the GPU and give sparse gradients.
#include <algorithm>

#include "ops/array/copies.h"
#include "ops/array/indices.h"
#include "ops/array/sizes.h"
#include "ops/math/accumulate.h"
#include "ops/notation.h"

namespace sessile {
namespace {

// The ops that divide a segment's sum by its count to one power.
struct Family {
  const char* plain;
  const char* counted;
  const char* backward;
  double power;
};

constexpr Family kSum{"SparseSegmentSum", "SparseSegmentSumWithNumSegments", "SparseSegmentSumGrad", 0};
constexpr Family kMean{"SparseSegmentMean", "SparseSegmentMeanWithNumSegments", "SparseSegmentMeanGrad", 1};
constexpr Family kRoot{"SparseSegmentSqrtN", "SparseSegmentSqrtNWithNumSegments", "SparseSegmentSqrtNGrad", 0.5};

const Family& family_of(const Node& node) {
  return node.type.starts_with(kSum.plain) ? kSum : node.type.starts_with(kMean.plain) ? kMean : kRoot;
}

bool is_counted(const Node& node) { return node.inputs.size() == 4; }

Shapes rows_shape(OpContext& c) {
  const Shape data = c.shape(0).with_rank_at_least(1, "the data");
  const Shape indices = c.shape(1).with_rank(1, "the indices");
  const Shape ids = c.shape(2).with_rank(1, "the segment ids");
  require(indices.is_compatible(ids), "there are {} segment ids for {} indices", ids[0], indices[0]);
  if (is_counted(c.node())) c.shape(3).with_rank(0, "the number of rows");
  const std::optional<int64_t> count = is_counted(c.node()) ? c.integer(3) : std::nullopt;
  require(count.value_or(0) >= 0, "the number of rows cannot be negative, but is {}", count.value_or(0));
  return {data.has_rank() ? data.with_dim(0, count.value_or(kUnknown)) : data};
}

// `count` rows, to which each of `rows` is added at its place.
Tensor add_rows(const Tensor& rows, const Dims& places, int64_t count) {
  Dims dims = rows.dims();
  dims[0] = count;
  const Tensor totals(rows.dtype(), dims);
  const int64_t inner = element_count(dims, 1);
  for (int64_t i = 0; i < std::ssize(places); ++i)
    accumulate(ir::Combine::kAdd, totals, places[i] * inner, rows, i * inner, inner);
  return totals;
}

Tensor widened(const Tensor& rows, double power) {
  return rows.cast(power > 0 && !is_complex(rows.dtype()) ? kFloat64 : widest_dtype(rows.dtype()));
}

Tensors sum_segments(Compute& x) {
  const Dims indices = checked_indices(x[1], x[0].dim(0));
  const Dims ids = x[2].ints();
  require(std::ranges::is_sorted(ids), "segment ids must never fall");
  const int64_t count = is_counted(x.node()) ? x[3].ints()[0] : ids.empty() ? 0 : add_dims(ids.back(), 1);
  checked_indices(x[2], count, "the segment id");
  const double power = family_of(x.node()).power;
  return {averaged(add_rows(widened(picked_rows(x[0], indices), power), ids, count), ids, power).cast(x.dtype(0))};
}

Tensor spread_to(Compute& x, const Dims& places, int64_t count) {
  checked_indices(x[1], x[3].ints()[0]);
  const Dims ids = checked_indices(x[2], x[0].dim(0), "the segment id");
  const double power = family_of(x.node()).power;
  return add_rows(picked_rows(averaged(widened(x[0], power), ids, power), ids), places, count).cast(x.dtype(0));
}

Tensors spread_segments(Compute& x) { return {spread_to(x, x[1].ints(), x[3].ints()[0])}; }

Shapes touched_shape(OpContext& c) {
  const Shape dense = rows_shape(c)[0];
  return {dense.has_rank() ? dense.with_dim(0, kUnknown) : dense, Shape::of_rank(1)};
}

// Only the rows that were picked, and their indices in ascending order.
Tensors spread_to_touched(Compute& x) {
  Dims places = x[1].ints();
  Dims touched = places;
  std::ranges::sort(touched);
  touched.erase(std::unique(touched.begin(), touched.end()), touched.end());
  for (int64_t& place : places) place = std::ranges::lower_bound(touched, place) - touched.begin();
  return {spread_to(x, places, std::ssize(touched)), Tensor::of_ints(touched, x.dtype(1))};
}

Gradients sum_gradient(Backward& b) {
  return {op(family_of(b.node).backward, {b.dy(), b.x(1), b.x(2), dim_of(b.x(), 0)})};
}

Gradients spread_gradient(Backward& b) {
  return {op(family_of(b.node).counted, {b.dy(), b.x(1), b.x(2), dim_of(b.x(), 0)})};
}

constexpr OpDef summing(const char* signature) {
  return {.signature = signature, .shape = rows_shape, .compute = sum_segments, .gradient = sum_gradient};
}

constexpr OpDef spreading(const char* signature) {
  return {.signature = signature, .shape = rows_shape, .compute = spread_segments, .gradient = spread_gradient};
}

constexpr OpDef touching(const char* signature) {
  return {.signature = signature, .shape = touched_shape, .compute = spread_to_touched};
}

#define ROWS "indices: Tidx, segment_ids: Tsegmentids"
#define TYPES "T: number, Tidx: index = int32, Tsegmentids: index = int32"
#define PLAIN "(data: T, " ROWS ") -> T; " TYPES
#define COUNTED "(data: T, " ROWS ", num_segments: Tnumsegments) -> T; " TYPES ", Tnumsegments: index = int32"
#define BACKWARD "(grad: T, " ROWS ", output_dim0: int32) -> T; " TYPES
#define TOUCHED "(grad: T, " ROWS ", dense_output_dim0: int32) -> output: T, sorted_unique_indices: Tidx; " TYPES

constexpr OpDef kOps[] = {
    summing("SparseSegmentSum" PLAIN),
    summing("SparseSegmentMean" PLAIN),
    summing("SparseSegmentSqrtN" PLAIN),
    summing("SparseSegmentSumWithNumSegments" COUNTED),
    summing("SparseSegmentMeanWithNumSegments" COUNTED),
    summing("SparseSegmentSqrtNWithNumSegments" COUNTED),
    spreading("SparseSegmentSumGrad" BACKWARD),
    spreading("SparseSegmentMeanGrad" BACKWARD),
    spreading("SparseSegmentSqrtNGrad" BACKWARD),
    touching("SparseSegmentSumGradV2" TOUCHED),
    touching("SparseSegmentMeanGradV2" TOUCHED),
    touching("SparseSegmentSqrtNGradV2" TOUCHED),
};
const OpTable kRegistered(kOps);

}  // namespace
}  // namespace sessile
