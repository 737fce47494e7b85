// Calling an initializer, whether it is built in or the user's.
#pragma once

#include "variables/variable.h"

namespace sessile {

// `initializer`, or what it returns if it is a function such as tf.zerosInitializer that was passed uncalled.
Value instantiate_initializer(const Value& initializer);

// The first value of a variable. `slice` is null unless the variable is a part of a larger one.
Value initialize(const Value& initializer, const Shape& shape, DType dtype, const SaveSliceInfo* slice = nullptr);

}  // namespace sessile
