#include "ops/strings/each_string.h"

namespace sessile {

Tensors each_string(Compute& x, std::string (*change)(Compute&, const std::string&)) {
  const Tensor result = x.allocate();
  for (int64_t i = 0; i < result.size(); ++i) result.strings()[i] = change(x, x[0].strings()[i]);
  return {result};
}

}  // namespace sessile
