// The ops that write to some rows of a variable. Each way to combine comes as ScatterAdd, ResourceScatterAdd,
// ScatterNdAdd and ResourceScatterNdAdd do.
#include "ops/array/indices.h"
#include "variables/state_ops.h"

namespace sessile {
namespace {

// The way to combine that the op's name ends in. A difference is a sum of negatives, and a quotient is by a product.
ir::Combine combine_of(const std::string& type) {
  if (type.ends_with("Add") || type.ends_with("Sub")) return ir::Combine::kAdd;
  if (type.ends_with("Mul") || type.ends_with("Div")) return ir::Combine::kMultiply;
  if (type.ends_with("Min")) return ir::Combine::kMin;
  return type.ends_with("Max") ? ir::Combine::kMax : ir::Combine::kReplace;
}

Array signed_updates(Lowering& x) { return x.node().type.ends_with("Sub") ? -x[2] : x[2]; }

Shapes scatter_shape(OpContext& c) {
  require_variable_dtype(c, 0, c.dtype(2));
  const Shape expected = picked_rows_shape(c, 1);
  require(
      c.shape(2).rank() == 0 || c.shape(2).is_compatible(expected),
      "indices of shape {} into a variable of shape {} need a scalar or updates of shape {}, but these have shape {}",
      c.shape(1), c.shape(0), expected, c.shape(2));
  return written_shapes(c, c.shape(0));
}

Arrays lower_scatter(Lowering& x) {
  const Array table = x[0];
  const ir::Combine combine = combine_of(x.node().type);
  const Array rows = reshape(checked_indices(x, x[1], table.dim(0)), {x[1].size()});
  Array updates = signed_updates(x);
  if (updates.rank() > 0) updates = reshape(updates, Shape(table.dims()).with_dim(0, rows.size()).dims());

  if (x.node().type.ends_with("Div")) {
    if (is_integer(table.dtype())) x.forbid(equal(updates, 0), updates, "integers cannot be divided by zero");
    x.assign(0, table / scatter(combine, broadcast_to(literal_like(table, 1), table.dims()), rows, updates));
  } else {
    x.assign(0, scatter(combine, table, rows, updates));
  }
  return {};
}

Shapes scatter_nd_shape(OpContext& c) {
  require_variable_dtype(c, 0, c.dtype(2));
  check_scatter_nd(c.shape(0).with_rank_at_least(1, "the variable"), c.shape(1), c.shape(2));
  return written_shapes(c, c.shape(0));
}

Arrays lower_scatter_nd(Lowering& x) {
  x.assign(0, scatter_nd(x, combine_of(x.node().type), x[0], x[1], signed_updates(x)));
  return {};
}

bool register_scatters() {
  struct Way {
    std::string_view name;
    const char* dtypes;
    bool has_nd_form;
  };
  constexpr Way kWays[] = {{"Update", "any", true},  {"Add", "number", true},  {"Sub", "number", true},
                           {"Mul", "number", false}, {"Div", "number", false}, {"Min", "real", true},
                           {"Max", "real", true}};
  constexpr OpDef kRows{.stateful = true, .shape = scatter_shape, .lower = lower_scatter, .gradient = no_gradient};
  constexpr OpDef kNd{.stateful = true, .shape = scatter_nd_shape, .lower = lower_scatter_nd, .gradient = no_gradient};
  constexpr const char* kReference =
      "Scatter{}{}(inout ref: ref T, indices: Tindices, updates: T) -> ref T; T: {}, Tindices: index, "
      "use_locking = {}{}";

  for (const auto& [name, dtypes, has_nd_form] : kWays) {
    const char* locks = name == "Update" ? "true" : "false";
    register_op(format(kReference, "", name, dtypes, locks, ""), kRows);
    register_op(format("ResourceScatter{}(inout resource: resource, indices: Tindices, updates: dtype); dtype: {}, "
                       "Tindices: index",
                       name, dtypes),
                kRows);
    if (!has_nd_form) continue;
    register_op(format(kReference, "Nd", name, dtypes, locks, ", bad_indices_policy = ''"), kNd);
    register_op(format("ResourceScatterNd{}(inout ref: resource, indices: Tindices, updates: T); T: {}, "
                       "Tindices: index, use_locking = true, bad_indices_policy = ''",
                       name, dtypes),
                kNd);
  }
  return true;
}

[[maybe_unused]] const bool kRegistered = register_scatters();

}  // namespace
}  // namespace sessile
