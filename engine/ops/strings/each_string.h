// What the ops that map each string alone have in common.
#pragma once

#include <string>

#include "ops/op_def.h"

namespace sessile {

// The first input, with `change` applied to each of its strings.
Tensors each_string(Compute& x, std::string (*change)(Compute& x, const std::string& text));

}  // namespace sessile
