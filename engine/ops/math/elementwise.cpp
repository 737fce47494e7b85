#include "ops/math/elementwise.h"

#include <forward_list>

#include "ops/registry.h"

namespace sessile {
namespace {

struct ElementwiseOp : OpDef {
  const Elementwise* row = nullptr;
};

const Elementwise& row_of(const Node& node) { return *static_cast<const ElementwiseOp*>(node.op->def)->row; }

Arrays lower(Lowering& x) { return {broadcast_to(row_of(x.node()).value(x), x.output_dims())}; }

Gradients gradient(Backward& b) {
  const Elementwise& row = row_of(b.node);
  const Partial point{b.node, b.dy()};
  const int count = static_cast<int>(b.node.inputs.size());
  Gradients gradients(count);
  for (int i = 0; i < count; ++i) {
    const auto partial = i == 0 ? row.dx : row.dy;
    if (partial == nullptr || !b.needs(i)) continue;
    // Nothing is broadcast against a scalar, even where its own shape is unknown.
    const bool has_result_shape = count == 1 || b.x(1 - i).shape().rank() == 0;
    gradients[i] = has_result_shape ? partial(point) : unbroadcast(partial(point), b.x(i));
  }
  return gradients;
}

}  // namespace

Output Partial::x() const { return conj(node.inputs[0]); }
Output Partial::y() const { return conj(node.inputs[1]); }
Output Partial::z() const { return conj(node.output()); }

ElementwiseTable::ElementwiseTable(std::span<const Elementwise> rows) {
  static std::forward_list<ElementwiseOp> ops;
  for (const Elementwise& row : rows) {
    const OpDef def{.signature = row.signature,
                    .api = row.api,
                    .doc = row.doc,
                    .shape = broadcast_shape,
                    .lower = lower,
                    .gradient = row.dx == nullptr ? no_gradient : gradient};
    const OpDef& kept = ops.emplace_front(def, &row);
    const OpTable registered({&kept, 1});
  }
}

}  // namespace sessile
