#include "ops/array/sibling.h"

#include "ops/registry.h"

namespace sessile {

Output sibling(const Node& model, std::string_view type, Operands inputs, Attrs attrs) {
  Dict settings;
  for (const AttrSpec& spec : find_op(type)->attrs) {
    const Value* value = model.attrs.find(spec.name);
    if (value != nullptr && spec.kind != AttrSpec::Kind::kType) settings.set(spec.name, *value);
  }
  for (const Attr& attr : attrs) settings.set(attr.name, attr.value.value());
  return make_node(type, Operand(inputs).value().as_list(), settings).output();
}

}  // namespace sessile
