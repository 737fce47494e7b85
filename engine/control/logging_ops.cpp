// Ops that report on a run: Assert and Print.
#include "ops/build.h"

namespace sessile {
namespace {

// The inputs after the first, each in brackets.
std::string data_text(Compute& x, std::string_view separator) {
  std::vector<std::string> parts;
  for (int i = 1; i < x.input_count(); ++i) {
    const std::string text = summarize(x[i], x.attr("summarize").as_int());
    parts.push_back(x[i].rank() == 0 ? "[" + text + "]" : text);
  }
  return join(parts, separator);
}

Tensors check(Compute& x) {
  require(x[0].rank() == 0, "the condition must be a scalar, but has the shape {}. Reduce it with tf.reduceAll",
          x[0].dims());
  if (x[0].integer() == 0) refuse("assertion failed: {}", data_text(x, " "));
  return {};
}

Tensors print(Compute& x) {
  Tensor& count = x.state([](const Node&) { return Tensor(kInt64, {}); });
  if (const int64_t limit = x.attr("first_n").as_int(); limit < 0 || count.integer() < limit) {
    count = Tensor::scalar(kInt64, count.number() + 1);
    host().log(x.attr("message").as_string() + data_text(x, ""));
  }
  return {x[0]};
}

Outputs convert_each(const Value& data) {
  Outputs tensors;
  for (const Value& item : data.as_list()) tensors.push_back(convert(item));
  return tensors;
}

Value public_assert(Args& a) {
  const NameScope scope(a.name(), "Assert");
  require(!a["data"].as_list().empty(), "data needs at least one thing to show when the assertion fails");
  return node("Assert", {a["condition"], convert_each(a["data"])}, {{"summarize", a["summarize"]}});
}

Value public_print(Args& a) {
  return op("Print", {a["input"], convert_each(a["data"])},
            {{"message", a["message"]}, {"first_n", a["firstN"]}, {"summarize", a["summarize"]}}, a.name());
}

constexpr OpDef kOps[] = {
    {.signature = "Assert(condition: bool, data: T); T: types, summarize = 3",
     .stateful = true,
     .shape = unknown_shape,
     .compute = check},
    {.signature = "Print(input: T, data: U) -> T; T: any, U: types, message = '', first_n = -1, summarize = 3",
     .stateful = true,
     .shape = same_shape,
     .compute = print,
     .gradient = [](Backward& b) -> Gradients { return {b.arrived[0]}; }},
};
const OpTable kRegistered(kOps);

constexpr ApiDef kApi[] = {
    {"Assert|debugging.Assert(condition, data: TensorLike[], summarize?: number, name?): Operation",
     "An operation that fails the run, showing `data`, unless `condition` is true.", public_assert},
    {"Print(input, data: TensorLike[], message?: string, firstN?: number, summarize?: number, name?)",
     "Gives `input`, and logs `data` each time that it is computed.", public_print},
};
const ApiTable kPublished(kApi);

}  // namespace
}  // namespace sessile
