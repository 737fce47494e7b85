// Ops whose results have a size that depends on the data: masks and partitions.
#include <algorithm>

#include "ops/array/indices.h"
#include "ops/array/sizes.h"

namespace sessile {
namespace {

Tensor non_zero(const Tensor& values) {
  if (!is_complex(values.dtype())) return values.cast(kBool);
  const Tensor parts = Tensor::uninitialized(real_dtype(values.dtype()), {values.size() * 2});
  std::copy_n(values.bytes(), values.byte_size(), parts.bytes());
  const Tensor flags(kBool, values.dims());
  for (int64_t i = 0; i < flags.size(); ++i) {
    flags.data<bool>()[i] = parts.number(2 * i) != 0 || parts.number(2 * i + 1) != 0;
  }
  return flags;
}

Tensors true_positions(Compute& x) {
  const Tensor condition = non_zero(x[0]);
  const bool* flags = condition.data<bool>();
  const int64_t count = std::count(flags, flags + condition.size(), true);
  const int rank = condition.rank();
  const Tensor positions(kInt64, {count, rank});
  auto* row = positions.data<int64_t>();
  for (int64_t i = 0; i < condition.size(); ++i) {
    if (!flags[i]) continue;
    int64_t rest = i;
    for (int axis = rank - 1; axis >= 0; --axis) {
      row[axis] = rest % condition.dims()[axis];
      rest /= condition.dims()[axis];
    }
    row += rank;
  }
  return {positions};
}

Output where(Args& a, const char* select_type) {
  require(a.has("x") == a.has("y"), "where needs both x and y, or neither");
  if (a.has("x")) return op(select_type, {a["condition"], a["x"], a["y"]}, {}, a.name());
  return op("Where", {a["condition"]}, {}, a.name());
}

Value boolean_mask(Args& a) {
  const NameScope scope(a.name(), "boolean_mask");
  const Output x = convert(a["tensor"]);
  const Output mask = convert(a["mask"]);
  require(static_rank(mask, "the mask") > 0, "the mask cannot be a scalar");
  const int begin = normalize_axis(a["axis"].as_int(), x.shape().has_rank() ? x.shape().rank() : kMaxRank);
  const int end = begin + mask.shape().rank();
  require(x.shape().slice(begin, end).is_compatible(mask.shape()),
          "a mask of shape {} does not fit a tensor of shape {} from axis {}", mask.shape(), x.shape(), begin);

  Output rows = x;
  if (end - begin > 1) {
    const Output shape = shape_of(x);
    const Output count = product_of(part_of(shape, begin, end));
    rows = reshape(x, joined({part_of(shape, {}, begin), {count}, part_of(shape, end)}));
    rows.refine_shape(spliced(x.shape(), begin, end, {kUnknown}));
  }
  return gather(rows, reshape(op("Where", {reshape(mask, {-1})}), {-1}), begin);
}

// The shape of the rows of `data`, which has one for each element of `labels`.
Shape row_shape(const Shape& data, const Shape& labels) {
  if (!labels.has_rank()) return {};
  require(data.slice(0, labels.rank()).is_compatible(labels),
          "the shape of the data, {}, must start with that of its indices, {}", data, labels);
  return data.slice(labels.rank());
}

Shape rows_of(int64_t count, const Shape& row) { return Shape{count}.concat(row); }

Shapes partition_shapes(OpContext& c) {
  require(c.output_count() > 0, "there must be at least one partition");
  return Shapes(c.output_count(), rows_of(kUnknown, row_shape(c.shape(0), c.shape(1))));
}

Tensors partition(Compute& x) {
  const Shape row = row_shape(x.shape(0), x.shape(1));
  const Dims labels = checked_indices(x[1], x.output_count(), "the partition");
  Dims counts(x.output_count(), 0);
  for (const int64_t label : labels) ++counts[label];
  Tensors parts;
  for (const int64_t count : counts) parts.emplace_back(x.output_dtype(), rows_of(count, row).dims());
  const int64_t width = row.size();
  for (int64_t i = std::ssize(labels) - 1; i >= 0; --i) {
    parts[labels[i]].copy_from(--counts[labels[i]] * width, x[0], i * width, width);
  }
  return parts;
}

Gradients partition_gradient(Backward& b) {
  const Output labels = b.x(1);
  const Output positions = reshape(range(0, size_of(labels)), shape_of(labels));
  const Outputs origins =
      node("DynamicPartition", {positions, labels}, {{"num_partitions", b.node.output_count()}}).outputs();
  Outputs parts;
  for (int i = 0; i < b.node.output_count(); ++i) parts.push_back(b.dy(i));
  return {reshape(op("DynamicStitch", {origins, parts}), shape_of(b.x()))};
}

Shapes stitch_shape(OpContext& c) {
  const int count = c.input_count() / 2;
  require(count > 0, "there is nothing to stitch");
  Shape row;
  int64_t rows = 0;
  bool is_known = true;
  for (int i = 0; i < count; ++i) {
    row = row.merge(row_shape(c.shape(count + i), c.shape(i)));
    const std::optional<Dims> indices = c.ints(i);
    is_known = is_known && indices.has_value();
    for (const int64_t index : indices.value_or(Dims())) rows = std::max(rows, index + 1);
  }
  return {rows_of(is_known ? rows : kUnknown, row)};
}

Tensors stitch(Compute& x) {
  const int count = x.input_count() / 2;
  const Tensor merged = x.allocate();
  const int64_t width = element_count(merged.dims(), 1);
  for (int part = 0; part < count; ++part) {
    for (int64_t i = 0; i < x[part].size(); ++i) {
      const int64_t row = x[part].integer(i);
      require(row >= 0, "an index cannot be negative, but one is {}", row);
      merged.copy_from(row * width, x[count + part], i * width, width);
    }
  }
  return {merged};
}

Gradients stitch_gradient(Backward& b) {
  const int count = static_cast<int>(b.node.inputs.size()) / 2;
  Gradients gradients(count);
  for (int i = 0; i < count; ++i) gradients.emplace_back(gather(b.dy(), b.x(i)));
  return gradients;
}

constexpr OpDef kOps[] = {
    {.signature = "Where(input: T) -> int64; T: number|bool = bool",
     .shape = [](OpContext& c) -> Shapes { return {{kUnknown, c.shape(0).rank()}}; },
     .compute = true_positions},
    {.signature = "DynamicPartition(data: T, partitions: int32) -> num_partitions*T; num_partitions: int, T: any",
     .api = "dynamicPartition(data, partitions, numPartitions: number, name?): Tensor[]",
     .doc = "Deals the rows of `data` into the tensors that `partitions` numbers.",
     .shape = partition_shapes,
     .compute = partition,
     .gradient = partition_gradient},
    {.signature = "DynamicStitch(indices: N*int32, data: N*T) -> T; T: any",
     .api = "dynamicStitch(indices: TensorLike[], data: TensorLike[], name?)",
     .doc = "One tensor with each row of the data at its index.",
     .shape = stitch_shape,
     .compute = stitch,
     .gradient = stitch_gradient},
    {.signature = "ParallelDynamicStitch(indices: N*int32, data: N*T) -> T; T: any",
     .shape = stitch_shape,
     .compute = stitch,
     .gradient = stitch_gradient},
};
const OpTable kRegistered(kOps);

constexpr ApiDef kApi[] = {
    {"where(condition, x?, y?, name?)",
     "`x` where the condition holds and `y` elsewhere, or alone the true positions. A vector condition picks rows.",
     [](Args& a) -> Value { return where(a, "Select"); }},
    {"whereV2(condition, x?, y?, name?)", "As `where`, but its three arguments broadcast.",
     [](Args& a) -> Value { return where(a, "SelectV2"); }},
    {"booleanMask(tensor, mask, name?, axis = 0)", "The slices at which the mask is true.", boolean_mask},
};
const ApiTable kPublished(kApi);

}  // namespace
}  // namespace sessile
