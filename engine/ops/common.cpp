// The ops that everything else is written with.
#include <map>

#include "ops/build.h"

namespace sessile {
namespace {

Output filled_like(Output x, double value, const char* type, Name name) {
  const Shape shape = value_shape(x);
  if (shape.is_full()) return fill(shape.dims(), value, value_dtype(x), name);
  return x.dtype() == kResource ? fill(shape_of(x), value, value_dtype(x), name) : op(type, {x}, {}, name);
}

}  // namespace

Output operator+(const Operand& a, const Operand& b) { return op("AddV2", {a, b}, {}, "add"); }
Output operator-(const Operand& a, const Operand& b) { return op("Sub", {a, b}, {}, "sub"); }
Output operator*(const Operand& a, const Operand& b) { return op("Mul", {a, b}, {}, "mul"); }
Output operator/(const Operand& a, const Operand& b) { return op("RealDiv", {a, b}, {}, "truediv"); }
Output operator-(Output x) { return op("Neg", {x}); }

Output constant(const Tensor& value, Name name) {
  return op("Const", {}, {{"value", value}, {"dtype", value.dtype()}}, name);
}

Output identity(const Operand& x, Name name) { return op("Identity", {x}, {}, name); }

Output cast(const Operand& x, DType dtype, Name name) {
  const Output source = convert(x);
  return source.dtype() == dtype ? source : op("Cast", {source}, {{"DstT", dtype}}, name);
}

Output conj(Output x) { return is_complex(x.dtype()) ? op("Conj", {x}) : x; }

Output shape_of(Output x, DType dtype) {
  const Shape shape = value_shape(x);
  if (shape.is_full()) return constant(Tensor::of_ints(shape.dims(), dtype), "Shape");
  return op(x.dtype() == kResource ? "VariableShape" : "Shape", {x}, {{"out_type", dtype}});
}

Output rank_of(Output x) { return x.shape().has_rank() ? convert(x.shape().rank(), kInt32, "Rank") : op("Rank", {x}); }

Output size_of(Output x, DType dtype) {
  return x.shape().is_full() ? convert(x.shape().size(), dtype, "Size") : op("Size", {x}, {{"out_type", dtype}});
}

Output dim_of(Output x, int axis) {
  if (const int64_t size = value_shape(x)[axis]; size != kUnknown) return convert(size);
  return op("StridedSlice", {shape_of(x), Dims{axis}, Dims{axis + 1}, Dims{1}}, {{"shrink_axis_mask", 1}},
            "strided_slice");
}

Output reshape(const Operand& x, const Operand& shape, Name name) { return op("Reshape", {x, shape}, {}, name); }

Output fill(const Operand& shape, double value, DType dtype, Name name) {
  return op("Fill", {shape, dtype == kString ? Tensor(kString, {}) : Tensor::scalar(dtype, value)}, {}, name);
}

Output zeros_like(Output x) { return filled_like(x, 0, "ZerosLike", "zeros_like"); }
Output ones_like(Output x) { return filled_like(x, 1, "OnesLike", "ones_like"); }

Output all_axes(Output x) {
  if (x.shape().has_rank()) return constant(Tensor::of_ints(ir::all_axes(x.shape().rank())));
  return op("Range", {0, rank_of(x), 1}, {}, "range");
}

Output reduce_sum(Output x, const Operand& axes, bool keep_dims, Name name) {
  return op("Sum", {x, axes}, {{"keep_dims", keep_dims}}, name);
}

Output select(const Operand& condition, const Operand& if_true, const Operand& if_false, Name name) {
  return op("SelectV2", {condition, if_true, if_false}, {}, name);
}

Output unbroadcast(Output gradient, Output x) {
  const Shape& from = gradient.shape();
  const Shape& to = x.shape();
  if (to.is_full() && from == to) return gradient;
  if (to.rank() == 0) return reduce_sum(gradient, all_axes(gradient));
  if (!to.is_full() || !from.has_rank()) {
    const Output shape = shape_of(x);
    const Output axes = op("BroadcastGradientArgs", {shape, shape_of(gradient)});
    return reshape(reduce_sum(gradient, axes), shape);
  }
  Dims axes;
  const int added = from.rank() - to.rank();
  for (int axis = 0; axis < from.rank(); ++axis) {
    if (axis < added || (to[axis - added] == 1 && from[axis] != 1)) axes.push_back(axis);
  }
  const Output sum = axes.empty() ? gradient : reduce_sum(gradient, axes);
  return sum.shape() == to ? sum : reshape(sum, to.dims());
}

// Inputs on one device are gathered there first, so that a cluster sends one signal for each device.
Node& group(const std::vector<Node*>& inputs, Name name) {
  const NameScope scope(name, "group_deps");
  std::map<std::string, std::vector<Node*>> by_device;
  for (Node* input : inputs) by_device[input->device].push_back(input);
  std::vector<Node*> gathered;
  for (const auto& [device, nodes] : by_device) {
    const DeviceScope there(device);
    const ControlDependencies waiting(nodes);
    gathered.push_back(&node("NoOp", {}, {}, by_device.size() == 1 ? scope.prefix() : ""));
  }
  if (by_device.size() == 1) return *gathered[0];
  const ControlDependencies waiting(gathered);
  return node("NoOp", {}, {}, scope.prefix());
}

Output after(const std::vector<Node*>& inputs, Output x, Name name) {
  const Colocation beside(x.node());
  const ControlDependencies waiting(inputs);
  return op(x.is_reference() ? "RefIdentity" : "Identity", {x}, {}, name.empty() ? "control_dependency" : name);
}

}  // namespace sessile
