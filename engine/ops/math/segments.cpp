// Reductions over the rows that share an id, and counting.
#include "cpu/vector.h"
#include "ops/array/copies.h"
#include "ops/array/indices.h"
#include "ops/array/sizes.h"
#include "ops/math/accumulate.h"
#include "ops/math/formulas.h"

namespace sessile {
namespace {

using ir::Combine;

bool is_sorted(const Node& node) { return node.inputs.size() == 2; }

Combine combine_of(const Node& node) {
  if (node.type.ends_with("Prod")) return Combine::kMultiply;
  if (node.type.ends_with("Min")) return Combine::kMin;
  return node.type.ends_with("Max") ? Combine::kMax : Combine::kAdd;
}

Shapes sorted_shape(OpContext& c) {
  const Shape data = c.shape(0).with_rank_at_least(1, "the data");
  const Shape ids = c.shape(1).with_rank(1, "the segment ids");
  require(!is_running(c) || ids[0] == data[0], "there are {} segment ids for {} rows", ids[0], data[0]);
  return {data.has_rank() ? data.with_dim(0, kUnknown) : data};
}

Tensors reduce_sorted(Compute& x) {
  const Dims ids = x[1].ints();
  const auto rows = static_cast<int64_t>(ids.size());
  for (int64_t row = 0; row < rows; ++row) {
    require(ids[row] >= (row == 0 ? 0 : ids[row - 1]),
            "segment ids must start at 0 or more and never fall, but row {} has {}; try the unsorted form", row,
            ids[row]);
  }
  const Combine combine = combine_of(x.node());
  const bool is_float_sum = combine == Combine::kAdd && is_floating(x.dtype(0));
  const Tensor data = is_float_sum ? x[0] : x[0].cast(widest_dtype(x.dtype(0)));
  const int64_t inner = element_count(data.dims(), 1);
  Dims dims = data.dims();
  dims[0] = ids.empty() ? 0 : add_dims(ids.back(), 1);
  const Tensor totals(data.dtype(), dims);
  if (combine == Combine::kMultiply) fill_with(totals, 1);
  for (int64_t row = 0; row < rows; ++row) {
    if (row == 0 || ids[row] != ids[row - 1]) {
      totals.copy_from(ids[row] * inner, data, row * inner, inner);
    } else if (is_float_sum) {
      const int64_t bytes = inner * element_bytes(data.dtype());
      cpu::add_to(data.dtype(), totals.bytes() + ids[row] * bytes, data.bytes() + row * bytes, inner);
    } else {
      accumulate(combine, totals, ids[row] * inner, data, row * inner, inner);
    }
  }
  return {totals.cast(x.dtype(0))};
}

Tensors average_sorted(Compute& x) { return {averaged(reduce_sorted(x)[0], x[1].ints(), 1).cast(x.dtype(0))}; }

Shapes unsorted_shape(OpContext& c) {
  const Shape data = c.shape(0);
  const Shape ids = c.shape(1);
  c.shape(2).with_rank(0, "numSegments");
  const std::optional<int64_t> count = c.integer(2);
  require(count.value_or(0) >= 0, "`numSegments` cannot be negative, but is {}", count.value_or(0));
  if (!ids.has_rank()) return {Shape()};
  require(!data.has_rank() || data.slice(0, ids.rank()).is_compatible(ids),
          "the data's shape {} must start with the segment ids' shape {}", data, ids);
  return {Shape{count.value_or(kUnknown)}.concat(data.slice(ids.rank()))};
}

// What an empty segment holds. The extremes are finite, as in TensorFlow.
double empty_value(Combine combine, DType dtype) {
  if (combine == Combine::kMin) return highest(dtype);
  if (combine == Combine::kMax) return lowest(dtype);
  return combine == Combine::kMultiply ? 1 : 0;
}

// Rows of `updates` combined into `count` rows. A row whose id is outside them is dropped.
Array combine_rows(Combine combine, Array updates, Array ids, int64_t count) {
  const int64_t inner = element_count(updates.dims(), ids.rank());
  const Array rows = select(is_outside(ids, count), -1, cast(ids, kInt32));
  const Array table = broadcast_to(literal_like(updates, empty_value(combine, updates.dtype())), {count, inner});
  return scatter(combine, table, reshape(rows, {ids.size()}), reshape(updates, {ids.size(), inner}));
}

Arrays reduce_unsorted(Lowering& x) {
  const int64_t count = x.output_dims()[0];
  const Combine combine = combine_of(x.node());
  x.forbid((x[1] >= 0) & is_outside(x[1], count), x[1],
           "the segment id {} is not below numSegments, " + to_text(count));
  if (combine == Combine::kMultiply && is_complex(x.dtype(0))) {
    const Array angle = combine_rows(Combine::kAdd, formula::angle(x[0]), x[1], count);
    return {reshape(formula::polar(combine_rows(combine, abs(x[0]), x[1], count), angle), x.output_dims())};
  }
  return {reshape(combine_rows(combine, x[0], x[1], count), x.output_dims())};
}

// Other reductions over the node's segments.
Output segment_sums(const Backward& b, Output data) {
  return is_sorted(b.node) ? op("SegmentSum", {data, b.x(1)}) : unsorted_segment_sum(data, b.x(1), b.x(2));
}

Output segment_products(const Backward& b, Output data) {
  return is_sorted(b.node) ? op("SegmentProd", {data, b.x(1)}) : op("UnsortedSegmentProd", {data, b.x(1), b.x(2)});
}

// For each row of the data, its segment's row of `segments`, or zeros if it was dropped.
Output for_each_row(const Backward& b, Output segments) {
  if (is_sorted(b.node)) return gather(segments, b.x(1));
  const Output blank = fill(joined({{1}, part_of(shape_of(segments), 1)}), 0, segments.dtype());
  return gather(joined({blank, segments}), maximum(cast(b.x(1), kInt32) + 1, 0));
}

Gradients sum_gradient(Backward& b) { return {for_each_row(b, b.dy())}; }

// The gradient, shared evenly by the elements whose weight is 1.
Gradients share(const Backward& b, Output weights) {
  return {weights * for_each_row(b, div_no_nan(b.dy(), segment_sums(b, weights)))};
}

Gradients extreme_gradient(Backward& b) { return share(b, cast(equal(b.x(), for_each_row(b, b.y())), b.x().dtype())); }

// The product of a segment's other elements is that of its nonzero ones without this one, unless another is zero.
Gradients product_gradient(Backward& b) {
  const Output is_zero = equal(b.x(), 0);
  const Output zero_count = cast(is_zero, kInt32);
  const Output nonzero = select(is_zero, 1, b.x());
  const Output others = for_each_row(b, b.dy() * conj(segment_products(b, nonzero))) / conj(nonzero);
  return {select(equal(for_each_row(b, segment_sums(b, zero_count)), zero_count), others, 0)};
}

Shapes bincount_shape(OpContext& c) {
  c.shape(1).with_rank(0, "the size");
  const std::optional<int64_t> size = c.integer(1);
  require(size.value_or(0) >= 0, "the size cannot be negative, but is {}", size.value_or(0));
  require(!is_running(c) || c.shape(2).size() == 0 || c.shape(2) == c.shape(0),
          "the weights' shape {} must be that of the values, {}", c.shape(2), c.shape(0));
  return {Shape{size.value_or(kUnknown)}};
}

Arrays lower_bincount(Lowering& x) {
  x.forbid(x[0] < 0, x[0], "the value {} is negative, and has no bin");
  const Array weights = x[2].size() == 0 ? broadcast_to(literal_like(x[2], 1), x[0].dims()) : x[2];
  return {reshape(combine_rows(Combine::kAdd, weights, x[0], x.output_dims()[0]), x.output_dims())};
}

#define SORTED "(data: T, segment_ids: Tindices) -> T; Tindices: index"
#define UNSORTED                                                        \
  "(data: T, segment_ids: Tindices, num_segments: Tnumsegments) -> T; " \
  "Tindices: index|int16, Tnumsegments: index = int32"

constexpr OpDef kOps[] = {
    {.signature = "SegmentSum" SORTED ", T: number",
     .api = "segmentSum|math.segmentSum(data, segmentIds, name?)",
     .doc = "The sum of the rows that share an id; the ids are sorted.",
     .shape = sorted_shape,
     .compute = reduce_sorted,
     .gradient = sum_gradient},
    {.signature = "SegmentProd" SORTED ", T: number",
     .api = "segmentProd|math.segmentProd(data, segmentIds, name?)",
     .doc = "The product of the rows that share an id; the ids are sorted.",
     .shape = sorted_shape,
     .compute = reduce_sorted,
     .gradient = product_gradient},
    {.signature = "SegmentMin" SORTED ", T: real",
     .api = "segmentMin|math.segmentMin(data, segmentIds, name?)",
     .doc = "The minimum of the rows that share an id; the ids are sorted.",
     .shape = sorted_shape,
     .compute = reduce_sorted,
     .gradient = extreme_gradient},
    {.signature = "SegmentMax" SORTED ", T: real",
     .api = "segmentMax|math.segmentMax(data, segmentIds, name?)",
     .doc = "The maximum of the rows that share an id; the ids are sorted.",
     .shape = sorted_shape,
     .compute = reduce_sorted,
     .gradient = extreme_gradient},
    {.signature = "SegmentMean" SORTED ", T: number",
     .api = "segmentMean|math.segmentMean(data, segmentIds, name?)",
     .doc = "The mean of the rows that share an id; the ids are sorted.",
     .shape = sorted_shape,
     .compute = average_sorted,
     .gradient = [](Backward& b) { return share(b, ones_like(b.x())); }},

    {.signature = "UnsortedSegmentSum" UNSORTED ", T: number",
     .api = "unsortedSegmentSum|math.unsortedSegmentSum(data, segmentIds, numSegments, name?)",
     .doc = "The sum of the rows that share an id; a negative id drops its row.",
     .shape = unsorted_shape,
     .lower = reduce_unsorted,
     .gradient = sum_gradient},
    {.signature = "UnsortedSegmentProd" UNSORTED ", T: number",
     .api = "unsortedSegmentProd|math.unsortedSegmentProd(data, segmentIds, numSegments, name?)",
     .doc = "The product of the rows that share an id; a negative id drops its row.",
     .shape = unsorted_shape,
     .lower = reduce_unsorted,
     .gradient = product_gradient},
    {.signature = "UnsortedSegmentMin" UNSORTED ", T: real",
     .api = "unsortedSegmentMin|math.unsortedSegmentMin(data, segmentIds, numSegments, name?)",
     .doc = "The minimum of the rows that share an id; a negative id drops its row.",
     .shape = unsorted_shape,
     .lower = reduce_unsorted,
     .gradient = extreme_gradient},
    {.signature = "UnsortedSegmentMax" UNSORTED ", T: real",
     .api = "unsortedSegmentMax|math.unsortedSegmentMax(data, segmentIds, numSegments, name?)",
     .doc = "The maximum of the rows that share an id; a negative id drops its row.",
     .shape = unsorted_shape,
     .lower = reduce_unsorted,
     .gradient = extreme_gradient},

    {.signature = "Bincount(arr: int32, size: int32, weights: T) -> T; T: floating|index",
     .shape = bincount_shape,
     .lower = lower_bincount},
};
const OpTable kRegistered(kOps);

enum class Divisor : uint8_t { kNone, kCount, kRootOfCount };

// Without a `count`, the ids are sorted.
Output scaled_sum(Output data, Output ids, const Value& count, Divisor divisor) {
  const auto sum = [&](Output rows) {
    return count.is_null() ? op("SegmentSum", {rows, ids}) : unsorted_segment_sum(rows, ids, count);
  };
  if (divisor == Divisor::kNone) return sum(data);
  const Output sizes = maximum(sum(ones_like(data)), 1);
  return call("truediv", {sum(data), divisor == Divisor::kCount ? sizes : sqrt(sizes)});
}

Value unsorted_average(Args& a, const char* default_name, Divisor divisor) {
  const NameScope scope(a.name(), default_name);
  return scaled_sum(convert(a["data"]), convert_index(a["segmentIds"]), a["numSegments"], divisor);
}

Value sparse_sum(Args& a, const char* default_name, Divisor divisor) {
  const NameScope scope(a.name(), default_name);
  const Output rows = gather(a["data"], convert_index(a["indices"]));
  return identity(scaled_sum(rows, convert_index(a["segmentIds"]), a["numSegments"], divisor), scope.prefix());
}

// One more than the greatest of some integers, or 0 if there are none.
Output bound_of(Output ids) { return maximum(call("reduceMax", {ids}), -1) + 1; }

Value bincount(Args& a) {
  const NameScope scope("bincount");
  const Output values = cast(convert_index(a["arr"], "arr"), kInt32);
  Output size = bound_of(values);
  if (a.has("minlength")) size = maximum(size, a["minlength"]);
  if (a.has("maxlength")) size = minimum(size, a["maxlength"]);
  return op("Bincount", {values, size, a.has("weights") ? a["weights"] : Value(Tensor(a["dtype"].as_dtype(), {0}))});
}

Value confusion_matrix(Args& a) {
  const NameScope scope(a.name(), "confusion_matrix");
  const auto classes = [](const Value& ids) { return reshape(cast(convert_index(ids), kInt64), {-1}); };
  const Output pairs = stack({classes(a["labels"]), classes(a["predictions"])}, 1);
  const Output count = a.has("numClasses") ? cast(convert_index(a["numClasses"]), kInt64) : bound_of(pairs);
  const DType dtype = a["dtype"].as_dtype();
  const Output weights =
      a.has("weights") ? reshape(call("cast", {a["weights"], dtype}), {-1}) : fill({dim_of(pairs, 0)}, 1, dtype);
  return op("ScatterNd", {pairs, weights, {count, count}});
}

constexpr ApiDef kApi[] = {
    {"unsortedSegmentMean|math.unsortedSegmentMean(data, segmentIds, numSegments, name?)",
     "The mean of the rows that share an id; a negative id drops its row.",
     [](Args& a) { return unsorted_average(a, "UnsortedSegmentMean", Divisor::kCount); }},
    {"unsortedSegmentSqrtN|math.unsortedSegmentSqrtN(data, segmentIds, numSegments, name?)",
     "The sum of the rows that share an id, over the root of their count.",
     [](Args& a) { return unsorted_average(a, "UnsortedSegmentSqrtN", Divisor::kRootOfCount); }},
    {"sparseSegmentSum|sparse.segmentSum(data, indices, segmentIds, name?, numSegments?)",
     "As segmentSum, of the rows that indices picks.",
     [](Args& a) { return sparse_sum(a, "SparseSegmentSum", Divisor::kNone); }},
    {"sparseSegmentMean|sparse.segmentMean(data, indices, segmentIds, name?, numSegments?)",
     "As segmentMean, of the rows that indices picks.",
     [](Args& a) { return sparse_sum(a, "SparseSegmentMean", Divisor::kCount); }},
    {"sparseSegmentSqrtN|sparse.segmentSqrtN(data, indices, segmentIds, name?, numSegments?)",
     "As sparseSegmentSum, over the root of each segment's count.",
     [](Args& a) { return sparse_sum(a, "SparseSegmentSqrtN", Divisor::kRootOfCount); }},
    {"bincount|math.bincount(arr, weights?, minlength?, maxlength?, dtype: DTypeLike = int32)",
     "How often each of 0, 1, 2... occurs, or the sum of its weights.", bincount},
    {"confusionMatrix|math.confusionMatrix(labels, predictions, numClasses?, dtype: DTypeLike = int32, "
     "name?, weights?)",
     "How often each label (the row) met each prediction (the column).", confusion_matrix},
};
const ApiTable kPublished(kApi);

}  // namespace
}  // namespace sessile
