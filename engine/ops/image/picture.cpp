#include "ops/image/picture.h"

namespace sessile {

Output picture(const Value& argument) {
  const Output x = convert(argument);
  if (!x.shape().has_rank()) return op("EnsureShape", {x}, {{"shape", Shape::of_rank(3)}});
  require(x.shape().rank() == 3 || x.shape().rank() == 4,
          "expected an image, [height, width, channels], or a batch of them, but the shape is {}", x.shape());
  return x;
}

Output draw_uniform(Args& a, const Operand& low, const Operand& high, const Value& shape) {
  return call("randomUniform", {shape, low, high}, {{"seed", a["seed"]}});
}

}  // namespace sessile
