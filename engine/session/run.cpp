// Feeding a prepared run, and seeing it through.
#include <algorithm>

#include "ops/build.h"
#include "plan/plan.h"
#include "session/session.h"

namespace sessile {
namespace {

// A larger feed is let go after its run.
constexpr int64_t kLargestKeptBytes = 8 << 20;

// A flat array fills a shape that has at most one unknown size; any other shape takes it as a vector.
Dims lay_out(const Shape& shape, int64_t length) {
  Dims dims = shape.dims();
  if (!shape.has_rank() || std::ranges::count(dims, kUnknown) > 1) return {length};
  const auto open = std::ranges::find(dims, kUnknown);
  if (open != dims.end()) {
    *open = 1;
    *open = length / std::max<int64_t>(element_count(dims), 1);
  }
  return element_count(dims) == length ? dims : Dims{length};
}

// Unlike a constant, a feed casts any kind of real number, as NumPy does.
Tensor to_feed(const Value& value, DType dtype) {
  const DType own = own_dtype(value);
  const bool is_exact = dtype == kString || own == kString || (is_integer(own) && is_integer(dtype));
  if (is_exact || (is_inexact(dtype) && own != kBool)) return to_tensor(value, dtype);
  return to_tensor(value, own == kInvalid || is_complex(own) ? kFloat64 : own).cast(dtype);
}

}  // namespace

Run::Run(Session& session, List fetches, Outputs feeds)
    : session_(std::static_pointer_cast<Session>(session.shared_from_this())),
      fetches_(std::move(fetches)),
      feeds_(std::move(feeds)),
      values_(feeds_.size()) {
  for (const Value& fetch : fetches_) {
    const bool is_handle =
        fetch.is_output() && fetch.as_output().dtype() == kResource && variable_behind(fetch.as_output()) == nullptr;
    if (is_handle) fail(ErrorKind::kInvalidArgument, "{} is a handle, which has no value to fetch", fetch);
  }
}

DType Run::feed_dtype(int index) const { return value_dtype(feeds_[index]); }

void Run::check_shape(int index, const Dims& dims) const {
  const Output fed = feeds_[index];
  const auto agree = [](int64_t wanted, int64_t size) { return wanted == kUnknown || wanted == size; };
  const Shape of_variable = fed.dtype() == kResource ? value_shape(fed) : Shape();
  const Shape& shape = fed.dtype() == kResource ? of_variable : fed.shape();
  if (!shape.has_rank() || std::ranges::equal(shape.dims(), dims, agree)) return;
  const bool lacks_batch = shape.slice(1).is_compatible(dims) && shape.rank() > 0;
  refuse("cannot feed a value of shape {} to '{}', which has shape {}{}", dims, fed.name(), shape,
         lacks_batch ? ". For a batch of one, wrap the value in another array" : "");
}

void Run::set_feed(int index, const Value& value) {
  session_->check_open();
  const Output fed = feeds_[index];
  if (holds_tensors(value) || value.is(Value::Kind::kUndefined)) {
    fail(ErrorKind::kType, "cannot feed {} to '{}': a feed is a number, an array or an NDArray{}", value, fed.name(),
         value.is_null() ? "" : ". Run the tensor first, and feed its result");
  }
  Tensor tensor;
  try {
    tensor = to_feed(value, feed_dtype(index));
  } catch (const Error& error) {
    if (error.kind != ErrorKind::kValue && error.kind != ErrorKind::kType) throw;
    fail(error.message.starts_with("undefined") ? ErrorKind::kType : ErrorKind::kValue, "cannot feed '{}': {}",
         fed.name(), error.message);
  }
  if (value.is(Value::Kind::kTypedArray) && tensor.rank() == 1)
    tensor = tensor.reshaped(lay_out(value_shape(fed), tensor.size()));
  check_shape(index, tensor.dims());
  values_[index] = tensor;
}

std::byte* Run::feed_memory(int index, const Dims& dims, bool is_flat) {
  session_->check_open();
  if (is_flat) return feed_memory(index, lay_out(value_shape(feeds_[index]), dims[0]), false);
  check_shape(index, dims);
  Tensor& value = values_[index];
  if (!value || !value.is_unique() || value.dims() != dims) value = Tensor::uninitialized(feed_dtype(index), dims);
  value.device_memory() = nullptr;
  return value.bytes();
}

Plan& Run::plan() {
  Session& session = *session_;
  session.check_open();
  session.drop_outdated_plans();
  if (plan_.expired()) plan_ = session.plan_for(fetches_, feeds_);
  return *plan_.lock();
}

template <typename Advance>
bool Run::advance(Plan& plan, const Advance& step) {
  try {
    if (!step()) return false;
  } catch (...) {
    plan.abandon();
    throw;
  }
  for (Tensor& value : values_) {
    if (value.byte_size() > kLargestKeptBytes || value.dtype() == kString) value = {};
  }
  return true;
}

bool Run::start(double timeout_ms, bool can_wait) {
  Plan& planned = plan();
  return advance(planned,
                 [&] { return planned.start(values_, timeout_ms > 0 ? timeout_ms : session_->timeout_ms_, can_wait); });
}

bool Run::resume(gpu::Ticket::Outcome outcome) {
  const std::shared_ptr<Plan> planned = plan_.lock();
  return advance(*planned, [&] {
    session_->graph().check_open();
    if (session_->gpu_generation_ != gpu::device().generation()) {
      session_->drop_outdated_plans();
      outcome = gpu::Ticket::Outcome::kLost;
    }
    return planned->resume(outcome);
  });
}

const Tensors& Run::results() const { return session_->workspace_->results; }

void Run::finish() {
  if (session_->workspace_) session_->workspace_->results.clear();
}

}  // namespace sessile
