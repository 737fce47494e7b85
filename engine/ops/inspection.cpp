// The op table as tests see it, so that they can reach every op, including those that only old files contain.
#include "ops/build.h"
#include "ops/registry.h"

namespace sessile {
namespace {

Value differentiable_ops(Args& /*a*/) {
  List types;
  for (const std::string_view type : op_names()) {
    const auto gradient = find_op(type)->def->gradient;
    if (gradient != nullptr && gradient != no_gradient) types.emplace_back(type);
  }
  return types;
}

constexpr ApiDef kApi[] = {
    {"internal differentiableOps(): string[]", "", differentiable_ops},
    {"internal rawNode(type: string, inputs: TensorLike[], attrs: Structure<Tensor>): Operation", "",
     [](Args& a) -> Value { return make_node(a["type"].as_string(), a["inputs"].as_list(), a["attrs"].as_dict()); }},
};
const ApiTable kPublished(kApi);

}  // namespace
}  // namespace sessile
