#include "plan/stage.h"

#include <algorithm>

namespace sessile::plan {
namespace {

using Kind = ir::Buffer::Kind;

// Beside the work of filling a larger tensor, allocating it costs nothing.
constexpr int64_t kLargestKeptBytes = 1 << 20;

}  // namespace

bool Guard::holds() const {
  const Tensor& value = cell->value;
  if (!value || kind == Kind::kNothing) return !value && kind == Kind::kNothing;
  if (kind == Kind::kContents) return value.has_same_contents(contents);
  return value.dtype() == dtype && value.dims() == dims;
}

std::byte* Scratch::reserve(int64_t bytes) {
  if (!block_ || block_.size() < bytes) {
    block_ = {};
    block_ = Tensor::uninitialized(kUint8, {bytes});
  }
  return block_.bytes();
}

bool Stage::applies() const { return std::ranges::all_of(guards, &Guard::holds); }

void Stage::run(Scratch& scratch) {
  if (!schedule.kernels.empty()) {
    if (!executable_) executable_ = std::make_unique<cpu::Executable>(schedule.kernels, cpu::Mode::kGenerated);
    bind(scratch);
    executable_->run(addresses_);
  }
  publish();
  for (Cell* cell : releases) cell->value = {};
}

// Takes all the memory that the kernels need, before any of them runs.
void Stage::bind(Scratch& scratch) {
  for (Cell* cell : overwritten) {
    if (!cell->value.is_unique()) cell->value = cell->value.clone();
  }
  std::byte* const block = scratch.reserve(schedule.scratch_bytes);
  addresses_.resize(schedule.buffers.size());
  outputs_.resize(schedule.buffers.size());
  for (size_t i = 0; i < addresses_.size(); ++i) {
    const ir::Buffer& buffer = schedule.buffers[i];
    switch (buffer.kind) {
      case Kind::kInput:
        addresses_[i] = inputs[buffer.input]->value.bytes();
        break;
      case Kind::kConstant:
        addresses_[i] = buffer.constant.bytes();
        break;
      case Kind::kOutput:
        if (!outputs_[i] || !outputs_[i].is_unique()) outputs_[i] = Tensor::uninitialized(buffer.dtype, buffer.dims);
        addresses_[i] = outputs_[i].bytes();
        break;
      case Kind::kScratch:
        addresses_[i] = block + buffer.offset;
        break;
    }
  }
}

// In two passes, since one result may be what another's cell held before.
void Stage::publish() {
  published_.resize(results.size());
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    if (result.buffer < 0) {
      published_[i] = result.value;
      continue;
    }
    const ir::Buffer& buffer = schedule.buffers[result.buffer];
    const Tensor* whole = &buffer.constant;
    if (buffer.kind == Kind::kOutput) whole = &outputs_[result.buffer];
    if (buffer.kind == Kind::kInput) whole = &inputs[buffer.input]->value;
    published_[i] = whole->dims() == result.dims ? *whole : whole->reshaped(result.dims);
  }
  for (size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    result.cell->value = std::move(published_[i]);
    const bool is_output = result.buffer >= 0 && schedule.buffers[result.buffer].kind == Kind::kOutput;
    if (is_output &&
        (result.cell->kind == Cell::Kind::kVariable || result.cell->value.byte_size() > kLargestKeptBytes)) {
      outputs_[result.buffer] = {};
    }
  }
}

Cell& state_of(const Node& node, Tensor (*initial)(const Node&), PersistentCells& persistent) {
  Cell& cell = persistent.try_emplace(&node, Cell{.kind = Cell::Kind::kVariable}).first->second;
  if (!cell.value) cell.value = initial(node);
  return cell;
}

}  // namespace sessile::plan
