// Ops that work element by element. Broadcasting, and summing a gradient back to its input's shape, are written once
// for all of them.
#pragma once

#include <span>

#include "ops/build.h"

namespace sessile {

// What a partial derivative of z = f(x, y) sees. The three values come conjugated, so that the formula of real calculus
// is right for complex numbers too.
struct Partial {
  Output x() const;
  Output y() const;
  Output z() const;

  Node& node;
  Output dz;
};

struct Elementwise {
  const char* signature;
  const char* api = nullptr;
  const char* doc = "";
  Array (*value)(Lowering& x) = nullptr;

  // The gradients of the first and second inputs, in the result's shape. One that is left out is a constant.
  Output (*dx)(const Partial& p) = nullptr;
  Output (*dy)(const Partial& p) = nullptr;
};

// A file registers its rows with `const ElementwiseTable kRegistered(kRows);`.
class ElementwiseTable {
 public:
  explicit ElementwiseTable(std::span<const Elementwise> rows);
};

}  // namespace sessile
