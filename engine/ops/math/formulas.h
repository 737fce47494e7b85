// Elementary functions of real or complex arrays, composed from the IR's primitives. Each keeps its relative accuracy
// near zero and does not overflow before its result does.
#pragma once

#include "ir/array.h"

namespace sessile::formula {

using ir::Array;

Array square_root(Array x);
Array exponential(Array x);
Array exponential_minus_one(Array x);
Array logarithm(Array x);
Array logarithm_of_one_plus(Array x);
Array angle(Array x);
Array polar(Array radius, Array angle);  // Complex, from two real arrays.

Array sine(Array x);
Array cosine(Array x);
Array tangent(Array x);
Array arcsine(Array x);
Array arccosine(Array x);
Array arctangent(Array x);

Array hyperbolic_sine(Array x);
Array hyperbolic_cosine(Array x);
Array hyperbolic_tangent(Array x);
Array hyperbolic_arcsine(Array x);
Array hyperbolic_arccosine(Array x);
Array hyperbolic_arctangent(Array x);

Array logistic(Array x);
Array is_finite(Array x);  // Real only.

}  // namespace sessile::formula
