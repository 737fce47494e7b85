// Indices that are only known in a run.
#pragma once

#include <cstdint>

#include "ops/op_def.h"

namespace sessile {

// Where `indices` are outside [0, limit).
Array is_outside(Array indices, int64_t limit);

// `indices` as int32. The run fails if one is outside [0, limit); the message calls it by the name `what`.
Array checked_indices(Lowering& x, Array indices, int64_t limit, const char* what = "the index");
Dims checked_indices(const Tensor& indices, int64_t limit, const char* what = "the index");  // On the host.

// For coordinates along the last axis of `indices`, the row of an array of `dims` whose leading axes are flattened.
// One that is out of range fails the run, or gives -1 if the node's `bad_indices_policy` is to ignore it.
Array flat_indices(Lowering& x, Array indices, const Dims& dims);

// The shape of what such coordinates pick out of `table`.
Shape picked_shape(const Shape& table, const Shape& indices);

// `table`, with `updates` combined into what the coordinates pick; and the check of those shapes.
Array scatter_nd(Lowering& x, ir::Combine combine, Array table, Array indices, Array updates);
void check_scatter_nd(const Shape& table, const Shape& indices, const Shape& updates);

// The indices 0, 1, ... along one axis, in an array of that rank whose other sizes are 1.
Array positions_along(ir::Dataflow& flow, int rank, int axis, int64_t size);

// One element of a vector, as a scalar.
Array element_at(Array vector, int64_t index);

Array reversed(Array x, int axis);

// `x` at `begin` in an array of `dims`, with `background` everywhere else.
Array padded(Array x, const Dims& dims, const Dims& begin, Array background);
Array zero_like(Array x);  // A scalar.

}  // namespace sessile
