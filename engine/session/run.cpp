#include <algorithm>
#include <unordered_set>

#include "ops/build.h"
#include "ops/registry.h"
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

// Something to plan with, for a tensor that has no value.
Tensor stand_in(DType dtype, const Shape& shape) {
  Dims dims = shape.dims();
  std::ranges::replace(dims, kUnknown, 1);
  return {dtype, dims};
}

Value describe_kernel(const char* device, List ops) { return Dict{{"device", device}, {"ops", std::move(ops)}}; }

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

// A rehearsal on copies. What has no value yet, a placeholder or a variable, stands in as zeros.
Value Run::explain() {
  session_->check_open();
  Graph& graph = session_->graph();
  Workspace workspace{.persistent = session_->workspace_->persistent, .placement = session_->workspace_->placement};
  workspace.placement.is_logged = false;
  Outputs feeds = feeds_;
  Tensors values = values_;
  for (Node& node : graph.nodes()) {
    if (role_of(node) != Role::kPlaceholder || std::ranges::count(feeds_, node.output()) > 0) continue;
    feeds.push_back(node.output());
    values.push_back(stand_in(node.output().dtype(), node.output().shape()));
  }
  Plan rehearsal(graph, fetches_, feeds, workspace);
  for (auto& [node, cell] : workspace.persistent) {
    if (cell.value && !cell.value.is_on_host()) cell.value = {cell.value.dtype(), cell.value.dims()};
    if (cell.value || cell.variable == nullptr) continue;
    const Output variable = graph.node(node->id).output();
    cell.value = stand_in(value_dtype(variable), value_shape(variable));
  }

  List kernels;
  int64_t bytes = 0;
  std::unordered_set<const void*> seen;
  const auto see_stage = [&](const plan::Stage& stage) {
    if (!seen.insert(&stage).second) return;
    int64_t stage_bytes = stage.schedule.scratch_bytes;
    for (const ir::Buffer& buffer : stage.schedule.buffers)
      stage_bytes += buffer.kind == ir::Buffer::Kind::kOutput ? buffer.bytes : 0;
    bytes = std::max(bytes, stage_bytes);
    for (const ir::Kernel& kernel : stage.schedule.kernels) {
      List ops = kernel.is_epilogue ? kernels.back().as_dict()["ops"].as_list() : List();
      if (kernel.is_epilogue) kernels.pop_back();
      for (const int id : kernel.origins) ops.emplace_back(graph.node(id).name);
      kernels.push_back(describe_kernel(stage.is_on_gpu ? plan::kGpuName : plan::kCpuName, std::move(ops)));
    }
  };
  const auto see_node = [&](const Node& node) {
    if (seen.insert(&node).second) kernels.push_back(describe_kernel(plan::kCpuName, {node.name}));
  };
  rehearsal.rehearse(values, {see_stage, see_node});
  return Dict{{"kernels", kernels}, {"bytes", bytes}};
}

}  // namespace sessile
