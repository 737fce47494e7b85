// Picking elements by their indices.
#include "ops/array/indices.h"
#include "ops/array/sizes.h"

namespace sessile {
namespace {

// Gather is GatherV2 without its axis and its batch.
bool has_axis(const Node& node) { return node.inputs.size() > 2; }

// How many leading axes the table and the indices share. It is unknown if it counts from the end of an unknown rank.
int batch_rank(const Node& node, const Shape& indices) {
  const int64_t given = has_axis(node) ? node.attr("batch_dims").as_int() : 0;
  const int limit = indices.has_rank() ? indices.rank() : kMaxRank;
  require(given >= -limit && given <= limit, "`batchDims` is {}, but the indices have shape {}", given, indices);
  if (given >= 0) return static_cast<int>(given);
  return indices.has_rank() ? static_cast<int>(given) + limit : -1;
}

std::optional<int> gather_axis(OpContext& c) {
  if (!has_axis(c.node())) return 0;
  c.shape(2).with_rank(0, "the axis");
  return known_axis(c, 2, c.shape(0).rank());
}

Shapes gather_shape(OpContext& c) {
  const Shape table = c.shape(0).with_rank_at_least(1, "params");
  const Shape indices = c.shape(1);
  const int batch = batch_rank(c.node(), indices);
  const std::optional<int> axis = gather_axis(c);
  if (!table.has_rank() || !indices.has_rank()) return {Shape()};
  if (!axis) return {Shape::of_rank(table.rank() + indices.rank() - 1 - batch)};
  require(batch <= *axis, "the axis, {}, cannot be one of the {} batch axes", *axis, batch);
  require(!is_running(c) || table.slice(0, batch) == indices.slice(0, batch),
          "params of shape {} and indices of shape {} must agree in their first {} axes", table, indices, batch);
  return {spliced(table, *axis, *axis + 1, indices.slice(batch))};
}

void require_table_dtype(const OpContext& c) {
  require(c.dtype(0) == kResource || c.dtype(0) == c.output_dtype(), "the variable holds {}, not {}", c.dtype(0),
          c.output_dtype());
}

Shapes resource_gather_shape(OpContext& c) {
  if (c.attr("batch_dims").as_int() != 0) fail(ErrorKind::kUnimplemented, "batch_dims must be 0 for a variable");
  require_table_dtype(c);
  return gather_shape(c);
}

Shapes resource_gather_nd_shape(OpContext& c) {
  require_table_dtype(c);
  return {picked_shape(c.shape(0), c.shape(1))};
}

Arrays lower_gather(Lowering& x) {
  const Dims dims = x[0].dims();
  const int axis = gather_axis(x).value_or(0);
  const int batch = batch_rank(x.node(), x.shape(1));
  const Array indices = checked_indices(x, x[1], dims[axis]);
  if (batch == 0) return {gather(x[0], indices, axis)};

  const int64_t batches = element_count(dims, 0, batch);
  const int64_t lines = element_count(dims, 0, axis);
  const Array line = reshape(iota(x.flow(), {lines}, 0), {batches, element_count(dims, batch, axis), 1});
  const Array rows = line * constant_like(line, static_cast<double>(dims[axis])) +
                     reshape(indices, {batches, 1, element_count(indices.dims(), batch)});
  return {reshape(gather(reshape(x[0], {lines * dims[axis], element_count(dims, axis + 1)}), rows), x.output_dims())};
}

// Strings have no kernel, and numbering a whole vocabulary would cost far more than picking from it.
Tensors gather_on_host(Compute& x) {
  const Dims& dims = x[0].dims();
  const int axis = gather_axis(x).value_or(0);
  const int batch = batch_rank(x.node(), x.shape(1));
  const Dims indices = checked_indices(x[1], dims[axis]);

  const Tensor result = x.allocate();
  const int64_t lines_in_batch = element_count(dims, batch, axis);
  const int64_t picks = element_count(x[1].dims(), batch);
  const int64_t inner = element_count(dims, axis + 1);
  for (int64_t row = 0; row * inner < result.size(); ++row) {
    const int64_t line = row / picks;
    const int64_t index = indices[line / lines_in_batch * picks + row % picks];
    result.copy_from(row * inner, x[0], (line * dims[axis] + index) * inner, inner);
  }
  return {result};
}

// Sees the table as [batches, outer, rows, inner], and sums the gradient into its batches * rows lines.
Output dense_gather_gradient(Backward& b, int batch) {
  const Output shape = shape_of(b.x());
  const Output axis = floor_mod(cast(b.x(2), kInt32), rank_of(b.x()));
  const Output batches = product_of(part_of(shape, {}, batch));
  const Output outer = product_of(part_of(shape, batch, axis));
  const Output rows = element_of(shape, axis);
  const Output inner = product_of(part_of(shape, axis + 1));
  const Output count = product_of(part_of(shape_of(b.x(1)), batch));

  const Output first_lines = reshape(range(0, batches) * rows, {batches, 1});
  const Output lines = reshape(cast(b.x(1), kInt32), {batches, count}) + first_lines;
  const Output picked = transpose(reshape(b.dy(), {batches, outer, count, inner}), {0, 2, 1, 3});
  const Output sums = unsorted_segment_sum(picked, lines, batches * rows);
  return reshape(transpose(reshape(sums, {batches, rows, outer, inner}), {0, 2, 1, 3}), shape);
}

Gradient sparse_rows(Output table, Output indices, Output values) {
  const Output shape = shape_of(table);
  const Output count = size_of(indices);
  const Output rows = reshape(values, joined({{count}, part_of(shape, 1)}));
  rows.refine_shape(Shape{kUnknown}.concat(value_shape(table).slice(1)));
  return {rows, reshape(indices, {count}), shape};
}

Gradients gather_gradient(Backward& b) {
  const int batch = batch_rank(b.node, b.x(1).shape());
  require(batch >= 0, "a negative `batchDims` needs indices of a known rank");
  if (has_axis(b.node)) {
    const Tensor axis = constant_value(b.x(2));
    if (!axis || axis.integer() != 0 || batch > 0) return {dense_gather_gradient(b, batch)};
  }
  return {sparse_rows(b.x(), b.x(1), b.dy())};
}

Output resource_handle(const Value& params) {
  Object* object = params.object();
  const Output handle = object != nullptr ? object->as_output(true) : Output();
  return handle && handle.dtype() == kResource ? handle : Output();
}

Output gather_along(const Value& params, const Value& indices, const Value& given_axis, int64_t batch,
                    std::string_view name) {
  const Value axis = given_axis.is_null() ? Value(batch) : given_axis;
  const Output handle = resource_handle(params);
  if (handle && batch == 0 && axis.is_number() && axis.as_int() == 0) {
    return op("ResourceGather", {handle, indices}, {{"dtype", value_dtype(handle)}}, name.empty() ? "Gather" : name);
  }
  return op("GatherV2", {params, indices, axis}, {{"batch_dims", batch}}, name);
}

Value gather_function(Args& a) {
  require(!a.has("validateIndices") || a["validateIndices"].as_bool(), "indices are always validated");
  return gather_along(a["params"], a["indices"], a["axis"], a["batchDims"].as_int(), a.name());
}

Value batch_gather(Args& a) {
  const NameScope scope(a.name(), "BatchGather");
  const Output indices = convert_index(a["indices"]);
  return gather_along(a["params"], indices, {}, static_rank(indices, "the indices") - 1, {});
}

Arrays lower_gather_nd(Lowering& x) {
  const Dims dims = x[0].dims();
  const int depth = static_cast<int>(x[1].dim(-1));
  const Array matrix = reshape(x[0], {element_count(dims, 0, depth), element_count(dims, depth)});
  return {reshape(gather(matrix, flat_indices(x, x[1], dims)), x.output_dims())};
}

Gradients gather_nd_gradient(Backward& b) {
  const Output indices = b.x(1);
  const Value& policy = b.node.attrs["bad_indices_policy"];
  if (indices.shape().rank() == 2 && indices.shape()[1] == 1 && policy != Value("IGNORE")) {
    return {sparse_rows(b.x(), indices, b.dy())};
  }
  return {op("ScatterNd", {indices, b.dy(), shape_of(b.x(), indices.dtype())}, {{"bad_indices_policy", policy}})};
}

Value gather_nd(Args& a) {
  const int64_t batch = a["batchDims"].as_int();
  const Value indices = batch == 0 ? a["indices"] : with_batch_coordinates(convert_index(a["indices"]), batch);
  return op("GatherNd", {a["params"], indices}, {{"bad_indices_policy", a["badIndicesPolicy"]}}, a.name());
}

constexpr OpDef kOps[] = {
    {.signature = "GatherV2(params: Tparams, indices: Tindices, axis: Taxis) -> Tparams; batch_dims = 0, "
                  "Tparams: any, Tindices: int16|index, Taxis: index",
     .shape = gather_shape,
     .lower = lower_gather,
     .compute = gather_on_host,
     .gradient = gather_gradient},
    {.signature = "Gather(params: Tparams, indices: Tindices) -> Tparams; validate_indices = true, Tparams: any, "
                  "Tindices: index",
     .shape = gather_shape,
     .lower = lower_gather,
     .compute = gather_on_host,
     .gradient = gather_gradient},
    {.signature = "GatherNd(params: Tparams, indices: Tindices) -> Tparams; Tparams: any, Tindices: int16|index, "
                  "bad_indices_policy: ''|'DEFAULT'|'ERROR'|'IGNORE' = ''",
     .shape = [](OpContext& c) -> Shapes { return {picked_shape(c.shape(0), c.shape(1))}; },
     .lower = lower_gather_nd,
     .gradient = gather_nd_gradient},
    {.signature = "ResourceGather(resource: resource, indices: Tindices) -> dtype; batch_dims = 0, "
                  "validate_indices = true, dtype: any, Tindices: index",
     .stateful = true,
     .shape = resource_gather_shape,
     .lower = lower_gather,
     .compute = gather_on_host,
     .gradient = gather_gradient},
    {.signature = "ResourceGatherNd(resource: resource, indices: Tindices) -> dtype; dtype: any, Tindices: index",
     .stateful = true,
     .shape = resource_gather_nd_shape,
     .lower = lower_gather_nd,
     .gradient = gather_nd_gradient},
};
const OpTable kRegistered(kOps);

constexpr ApiDef kApi[] = {
    {"gather(params, indices, validateIndices?: boolean, name?, axis?, batchDims = 0)",
     "The slices at the given indices along an axis.", gather_function},
    {"batchGather(params, indices, name?)", "`gather`, with all but the last axis of the indices as a batch.",
     batch_gather},
    {"gatherNd|manip.gatherNd(params, indices, name?, batchDims = 0, badIndicesPolicy = '')",
     "The elements or slices at the coordinates along the last axis of `indices`.", gather_nd},
};
const ApiTable kPublished(kApi);

}  // namespace
}  // namespace sessile
