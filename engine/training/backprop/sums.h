// Arithmetic on gradients, which may be sparse.
#pragma once

#include "training/gradients.h"

namespace sessile {

// Zeros like `x`, or like the variable if it is a handle. They need only its shape.
Output zeros_for(Output x);

// Sparse when all the terms are, and empty when there are none.
Gradient sum_of(const Gradients& terms, AggregationMethod aggregation);

}  // namespace sessile
