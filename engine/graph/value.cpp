#include "graph/value.h"

#include <algorithm>
#include <cmath>

#include "graph/api.h"
#include "graph/graph.h"

namespace sessile {
namespace {

using Kind = Value::Kind;

struct Sequence {
  List items;
  std::vector<std::string> fields;
};

template <typename T>
std::shared_ptr<void> boxed(T contents) {
  return std::make_shared<T>(std::move(contents));
}

template <typename T>
const T& unboxed(const std::shared_ptr<void>& box) {
  return *static_cast<const T*>(box.get());
}

// Points at the Graph itself, so that the box can be read back as one.
std::shared_ptr<void> share(Graph& graph) { return {graph.shared_from_this(), &graph}; }

bool is_one_real(const Value& value) {
  if (!value.is_array()) return false;
  const Tensor& tensor = value.as_tensor();
  return tensor.size() == 1 && (is_integer(tensor.dtype()) || is_floating(tensor.dtype()));
}

// Members that the engine declares are reached directly, unless a subclass may have replaced them.
const Declaration* own_member(const Value& target, std::string_view name) {
  const Object* object = target.object();
  return object != nullptr && object->is_subclassed ? nullptr : find_member(class_of(target), name);
}

}  // namespace

std::string Object::describe() const { return format("<tf.{}>", class_name()); }

Output Object::as_output(bool /*by_reference*/) { return {}; }

Value::Value(Kind kind, std::shared_ptr<void> box) : kind_(kind), box_(std::move(box)) {}
Value::Value(std::string text) : Value(Kind::kString, boxed(std::move(text))) {}
Value::Value(List items) : Value(Kind::kList, boxed(Sequence{.items = std::move(items)})) {}
Value::Value(Dict entries) : Value(Kind::kDict, boxed(std::move(entries))) {}
Value::Value(Shape shape) : Value(Kind::kShape, boxed(std::move(shape))) {}

Value::Value(Tensor tensor) {
  if (tensor) *this = {Kind::kTensor, boxed(std::move(tensor))};
}

Value::Value(std::shared_ptr<HostValue> value) {
  if (value) *this = {Kind::kHost, std::move(value)};
}

Value::Value(Output output) : Value(output.node()) {
  if (output) kind_ = Kind::kOutput;
  index_ = output.index();
}

Value::Value(Node* node) {
  if (node == nullptr) return;
  kind_ = Kind::kNode;
  node_ = node;
  box_ = share(*node->graph);
}

// `index_` tells whether the box is the object's graph or the object itself.
Value::Value(Object* object) {
  if (object == nullptr) return;
  kind_ = Kind::kObject;
  object_ = object;
  index_ = object->owner() != nullptr ? 1 : 0;
  box_ = index_ == 1 ? share(*object->owner()) : object->shared_from_this();
}

// Inlined at their many uses, these would make the module larger.
[[gnu::noinline]] Value::Value(const Value& other) = default;
[[gnu::noinline]] Value::Value(Value&& other) noexcept = default;
Value& Value::operator=(const Value& other) = default;
Value& Value::operator=(Value&& other) noexcept = default;
[[gnu::noinline]] Value::~Value() = default;

Value Value::undefined() { return {Kind::kUndefined, nullptr}; }

Value Value::big_int(int64_t value, bool is_past_int64) {
  Value result(value);
  result.kind_ = Kind::kBigInt;
  result.is_past_int64_ = is_past_int64;
  return result;
}

Value Value::bytes(std::string bytes) { return {Kind::kBytes, boxed(std::move(bytes))}; }
Value Value::typed_array(Tensor vector) { return {Kind::kTypedArray, boxed(std::move(vector))}; }
Value Value::map(List pairs) { return {Kind::kMap, boxed(Sequence{.items = std::move(pairs)})}; }

Value Value::named_tuple(List items, std::vector<std::string> fields) {
  return {Kind::kList, boxed(Sequence{std::move(items), std::move(fields)})};
}

bool Value::is_callable() const {
  if (is(Kind::kHost)) return as_host()->arity() >= 0;
  return is(Kind::kObject) && find_member(object()->class_name(), "") != nullptr;
}

bool Value::as_bool() const {
  if (!is(Kind::kBool)) mismatch("true or false");
  return integer_ != 0;
}

int64_t Value::as_int() const {
  if (is(Kind::kInt) || (is(Kind::kBigInt) && !is_past_int64_)) return integer_;
  if (is_one_real(*this) && is_integer(as_tensor().dtype())) return as_tensor().integer();
  const double number = is_number() || is_one_real(*this) ? as_number() : NAN;
  if (number != std::trunc(number) || std::abs(number) >= 0x1p63) mismatch("a whole number");
  return static_cast<int64_t>(number);
}

double Value::as_number() const {
  if (is(Kind::kNumber)) return number_;
  if (is_past_int64_) return static_cast<double>(static_cast<uint64_t>(integer_));
  if (is_number()) return static_cast<double>(integer_);
  if (!is_one_real(*this)) mismatch("a number");
  return as_tensor().number();
}

const std::string& Value::as_string() const {
  if (!is_string()) mismatch("a string");
  return unboxed<std::string>(box_);
}

std::string_view Value::as_bytes() const {
  if (is_string() || is(Kind::kBytes)) return unboxed<std::string>(box_);
  if (!is(Kind::kTypedArray) || as_tensor().dtype() != kUint8) mismatch("a string or a Uint8Array");
  return {as_tensor().data<char>(), static_cast<size_t>(as_tensor().size())};
}

const List& Value::as_list() const {
  if (!is_list() && !is(Kind::kMap)) mismatch("an array");
  return unboxed<Sequence>(box_).items;
}

const Dict& Value::as_dict() const {
  if (!is_dict()) mismatch("a plain object");
  return unboxed<Dict>(box_);
}

DType Value::as_dtype() const { return base_dtype(as_exact_dtype()); }

DType Value::as_exact_dtype() const {
  if (is(Kind::kDType)) return static_cast<DType>(integer_);
  const std::optional<DType> named = is_string() ? parse_dtype(as_string()) : std::nullopt;
  if (!named) mismatch("a dtype such as tf.float32");
  return *named;
}

Shape Value::as_shape() const {
  if (is_null()) return {};
  if (is(Kind::kShape)) return unboxed<Shape>(box_);
  if (!is_list() && !is_number() && !is_array()) mismatch("a shape such as [null, 3]");
  Dims dims;
  for (const Value& size : is_array() ? Value(as_ints()).items() : items()) {
    if (size.is(Kind::kUndefined)) fail(ErrorKind::kType, "a shape holds undefined; write null for an unknown size");
    require(size.is_null() || size.as_int() >= 0,
            "a size cannot be negative, but one is {}; write null for an unknown size", size);
    dims.push_back(size.is_null() ? kUnknown : size.as_int());
  }
  return {std::move(dims)};
}

Dims Value::as_ints() const {
  if (is_array() && is_integer(as_tensor().dtype())) return as_tensor().ints();
  if (is(Kind::kShape) && as_shape().is_full()) return as_shape().dims();
  if (!is_list() && !is_number()) mismatch("a whole number or an array of them");
  Dims ints;
  for (const Value& item : items()) ints.push_back(item.as_int());
  return ints;
}

const Tensor& Value::as_tensor() const {
  if (!is_array()) mismatch("an NDArray");
  return unboxed<Tensor>(box_);
}

Output Value::as_output() const {
  if (!is_output()) mismatch("a tf.Tensor");
  check_open();
  return {node_, index_};
}

Node& Value::as_node() const {
  if (!is_node()) mismatch("a tf.Operation");
  check_open();
  return *node_;
}

std::shared_ptr<HostValue> Value::as_host() const {
  if (!is(Kind::kHost)) mismatch("a JavaScript object");
  return std::static_pointer_cast<HostValue>(box_);
}

List Value::items() const { return is_list() ? as_list() : List(1, *this); }

const std::vector<std::string>& Value::fields() const {
  static const std::vector<std::string> none;
  return is_list() ? unboxed<Sequence>(box_).fields : none;
}

Object* Value::object() const {
  if (!is(Kind::kObject)) return nullptr;
  check_open();
  return object_;
}

Graph* Value::graph() const {
  const bool is_owned = is_output() || is_node() || (is(Kind::kObject) && index_ == 1);
  return is_owned ? static_cast<Graph*>(box_.get()) : nullptr;
}

void Value::check_open() const {
  if (const Graph* owner = graph()) owner->check_open();
}

Value Value::call(const List& arguments) const {
  if (!is_callable()) mismatch("a function");
  if (is(Kind::kHost)) return as_host()->call(arguments);
  return invoke(*find_member(object()->class_name(), ""), *this, arguments);
}

Value Value::member(std::string_view name) const {
  if (is_dict()) return as_dict().find(name) != nullptr ? as_dict()[name] : undefined();
  if (is_list()) {
    const auto field = std::ranges::find(fields(), name);
    return field == fields().end() ? undefined() : as_list()[field - fields().begin()];
  }
  if (const Declaration* declared = own_member(*this, name)) {
    if (declared->kind == Declaration::Kind::kProperty) return invoke(*declared, *this, {});
    return make_function(
        [declared, self = *this](const List& arguments) { return invoke(*declared, self, arguments); });
  }
  const bool is_the_users = is(Kind::kHost) || (is(Kind::kObject) && object()->is_subclassed);
  return is_the_users ? host().member(*this, name) : undefined();
}

Value Value::call_method(std::string_view name, const List& arguments) const {
  if (const Declaration* declared = own_member(*this, name)) return invoke(*declared, *this, arguments);
  const Value method = member(name);
  if (!method.is_callable()) fail(ErrorKind::kType, "{} has no method '{}'", *this, name);
  return method.call(arguments);
}

bool Value::operator==(const Value& other) const {
  if (is_number() && other.is_number()) {
    const bool are_whole = !is(Kind::kNumber) && !other.is(Kind::kNumber);
    return as_number() == other.as_number() && (!are_whole || integer_ == other.integer_);
  }
  if (kind_ != other.kind_) return is_null() && other.is_null();
  switch (kind_) {
    case Kind::kString:
    case Kind::kBytes:
      return as_bytes() == other.as_bytes();
    case Kind::kList:
    case Kind::kMap:
      return as_list() == other.as_list();
    case Kind::kDict:
      return as_dict().size() == other.as_dict().size() && std::ranges::all_of(as_dict(), [&](const auto& entry) {
               return other.as_dict()[entry.first] == entry.second;
             });
    case Kind::kShape:
      return as_shape() == other.as_shape();
    case Kind::kTensor:
    case Kind::kTypedArray:
      return as_tensor().has_same_contents(other.as_tensor());
    case Kind::kOutput:
    case Kind::kNode:
      return node_ == other.node_ && index_ == other.index_;
    case Kind::kObject:
      return object_ == other.object_;
    default:
      return integer_ == other.integer_ && box_ == other.box_;
  }
}

void Value::mismatch(const char* expected) const {
  const std::string_view parameter = Args::parameter_of(*this);
  if (parameter.empty()) fail(ErrorKind::kType, "expected {}, but got {}", expected, *this);
  fail(ErrorKind::kType, "'{}' must be {}, but it is {}", parameter, expected, *this);
}

std::string to_text(const Value& value) {
  constexpr size_t kLongestShown = 60;
  if (value.graph() != nullptr && value.graph()->is_closed()) return "a part of a closed graph";
  switch (value.kind()) {
    case Kind::kUndefined:
      return "undefined";
    case Kind::kNull:
      return "null";
    case Kind::kBool:
      return value.as_bool() ? "true" : "false";
    case Kind::kNumber:
    case Kind::kInt:
      return to_text(value.as_number());
    case Kind::kBigInt:
      return to_text(value.as_number()) + 'n';
    case Kind::kString:
      return format("the string '{}{}'", value.as_bytes().substr(0, kLongestShown),
                    value.as_bytes().size() > kLongestShown ? "..." : "");
    case Kind::kBytes:
      return format("{} bytes", value.as_bytes().size());
    case Kind::kList:
      return format("an array of {}", value.as_list().size());
    case Kind::kDict:
      return "a plain object";
    case Kind::kMap:
      return "a Map";
    case Kind::kDType:
      return format("tf.{}", value.as_exact_dtype());
    case Kind::kShape:
      return format("the shape {}", value.as_shape());
    case Kind::kTensor:
      return format("an NDArray of {} {}", value.as_tensor().dtype(), value.as_tensor().dims());
    case Kind::kTypedArray:
      return format("a typed array of {} {}", value.as_tensor().size(), value.as_tensor().dtype());
    case Kind::kOutput:
      return to_text(value.as_output());
    case Kind::kNode:
      return to_text(value.as_node());
    case Kind::kObject:
      return value.object()->describe();
    case Kind::kHost:
      return value.as_host()->describe();
  }
  return {};
}

}  // namespace sessile
