// Arithmetic on gradients, which may be sparse.
#pragma once

#include "training/gradients.h"

namespace sessile {

// The shape of `x` in a run, or of the variable if `x` is a handle.
Output value_shape_of(Output x);

// Zeros like `x`, or like the variable if it is a handle. They need only its shape.
Output zeros_for(Output x);

// Sparse when all the terms are, and empty when there are none.
Gradient sum_of(const Gradients& terms, AggregationMethod aggregation);

// Gives the indices and dense shapes of sparse gradients one dtype.
void unify_index_types(Gradients& sparse);

}  // namespace sessile
