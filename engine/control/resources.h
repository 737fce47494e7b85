// Handles to the state that a run keeps for TensorArrays and stacks.
#pragma once

#include <memory>
#include <utility>

#include "ops/op_def.h"

namespace sessile {

// Gives the run a resource, and returns its handle. Handles have two elements, as TensorFlow's do.
inline Tensor add_resource(Compute& x, std::shared_ptr<Resource> resource) {
  Tensor handle(kResource, {2});
  handle.data<int32_t>()[0] = static_cast<int32_t>(x.resources().size());
  x.resources().push_back(std::move(resource));
  return handle;
}

// Where the run keeps the resource of the first input. Empty once that is closed.
inline std::shared_ptr<Resource>& resource_slot(Compute& x) {
  const int64_t index = x[0].dtype() == kResource && x[0].size() == 2 ? x[0].data<int32_t>()[0] : -1;
  require(index >= 0 && index < std::ssize(x.resources()),
          "its handle is not that of a TensorArray or stack of this run");
  return x.resources()[index];
}

template <typename T>
T& resource(Compute& x) {
  auto* found = dynamic_cast<T*>(resource_slot(x).get());
  require(found != nullptr, "its handle is closed, or is that of another kind of resource");
  return *found;
}

inline Tensors close_resource(Compute& x) {
  resource_slot(x).reset();
  return {};
}

}  // namespace sessile
