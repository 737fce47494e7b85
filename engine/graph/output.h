// One output of a node: what users know as a tf.Tensor.
#pragma once

#include <string>
#include <vector>

#include "core/dtype.h"
#include "core/shape.h"

namespace sessile {

class Node;

struct Output {
  Node* node = nullptr;
  int index = 0;

  explicit operator bool() const { return node != nullptr; }
  auto operator<=>(const Output& other) const = default;

  DType dtype() const;  // The base dtype.
  bool is_reference() const;
  const Shape& shape() const;
  std::string name() const;  // "scope/node:0"

  // Adds to what is known of the shape; a ValueError if the two disagree.
  void refine_shape(const Shape& shape) const;
};

using Outputs = std::vector<Output>;

std::string to_text(Output output);  // "<tf.Tensor 'x:0' shape=(2,) dtype=float32>"

}  // namespace sessile
