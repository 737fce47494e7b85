// Running an op's shape rule while the graph is built.
#pragma once

#include "ops/op_def.h"

namespace sessile {

// Sets the dtypes of a node's outputs from its attributes, with unknown shapes.
void declare_outputs(Node& node);

// As `infer_shapes`, where an empty input is a constant that is not in the graph yet, with its value in `pending`.
void infer_shapes(Node& node, const Tensors& pending);

}  // namespace sessile
