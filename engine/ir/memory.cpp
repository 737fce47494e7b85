// Where buffers lie: in the variables that they update, or in one block of scratch memory.
#include <algorithm>
#include <limits>
#include <map>
#include <numeric>

#include "ir/schedule.h"

namespace sessile::ir {
namespace {

constexpr int kNever = std::numeric_limits<int>::max();

// Keeps buffers off one another's cache lines.
constexpr int64_t kScratchAlignment = 64;

// The kernels that first write and last touch a buffer.
struct Life {
  int first_write = kNever;
  int last_use = -1;
  DType dtype{};
};

std::vector<Life> lives_of(const Schedule& schedule) {
  std::vector<Life> lives(schedule.buffers.size());
  const int count = static_cast<int>(schedule.kernels.size());
  for (int step = 0; step < count; ++step) {
    const Kernel& kernel = schedule.kernels[step];
    // A kernel and its epilogue may take turns, so they count as one step.
    const int end = step + 1 < count && schedule.kernels[step + 1].is_epilogue ? step + 1 : step;
    for (const Access& input : kernel.inputs) {
      if (input.buffer != kPositions) lives[input.buffer].last_use = end;
    }
    for (const Access& output : kernel.outputs) {
      Life& life = lives[output.buffer];
      life = {.first_write = std::min(life.first_write, step), .last_use = end, .dtype = output.dtype};
    }
  }
  return lives;
}

// Whether a kernel reads `target` only where it is about to write `source`, so that the two may be one.
bool reads_what_it_replaces(const Kernel& kernel, int source, int target) {
  const auto* loop = std::get_if<Loop>(&kernel.work);
  for (const Access& input : kernel.inputs) {
    if (input.buffer != target) continue;
    bool is_replaced = std::holds_alternative<Scatter>(kernel.work) && &input == kernel.inputs.data();
    for (size_t i = 0; loop != nullptr && i < kernel.outputs.size(); ++i) {
      const Access& output = kernel.outputs[i];
      is_replaced |= output.buffer == source && output.offset == input.offset && output.strides == input.strides &&
                     loop->stores[i].combine == Combine::kReplace;
    }
    if (!is_replaced) return false;
  }
  return true;
}

Kernel copy_kernel(int source, int target, DType dtype, int64_t count) {
  Kernel kernel{.work = Loop{.extents = {count},
                             .reduced = {false},
                             .code = {{.primitive = Primitive::kLoad, .dtype = dtype}},
                             .stores = {{.value = 0}}},
                .inputs = {{.buffer = source, .dtype = dtype, .strides = {1}}},
                .outputs = {{.buffer = target, .dtype = dtype, .strides = {1}}}};
  simplify_loop(kernel);
  return kernel;
}

// First fit, over the gaps in order of address.
class Arena {
 public:
  int64_t take(int64_t bytes) {
    for (auto gap = gaps_.begin(); gap != gaps_.end(); ++gap) {
      const auto [offset, size] = *gap;
      if (size < bytes && offset + size < end_) continue;
      gaps_.erase(gap);
      if (size > bytes) gaps_.emplace(offset + bytes, size - bytes);
      end_ = std::max(end_, offset + bytes);
      return offset;
    }
    end_ += bytes;
    return end_ - bytes;
  }

  void give_back(int64_t offset, int64_t bytes) {
    if (const auto next = gaps_.find(offset + bytes); next != gaps_.end()) {
      bytes += next->second;
      gaps_.erase(next);
    }
    const auto after = gaps_.lower_bound(offset);
    if (after != gaps_.begin() && std::prev(after)->first + std::prev(after)->second == offset) {
      std::prev(after)->second += bytes;
    } else {
      gaps_.emplace(offset, bytes);
    }
  }

  int64_t size() const { return end_; }

 private:
  std::map<int64_t, int64_t> gaps_;
  int64_t end_ = 0;
};

}  // namespace

void redirect(Schedule& schedule, const std::vector<std::pair<int, int>>& sources_and_targets) {
  const std::vector<Life> lives = lives_of(schedule);
  int last_check = -1;
  for (int step = 0; step < std::ssize(schedule.kernels); ++step) {
    if (std::holds_alternative<Check>(schedule.kernels[step].work)) last_check = step;
  }

  std::vector<int> in_kernels(schedule.buffers.size());
  std::iota(in_kernels.begin(), in_kernels.end(), 0);
  std::vector<int> in_results = in_kernels;
  std::vector<Kernel> copies;
  for (const auto [source, target] : sources_and_targets) {
    const int step = lives[source].first_write;
    const Kernel& writer = schedule.kernels[step];
    in_results[source] = target;
    if (step > last_check && lives[target].last_use <= step && reads_what_it_replaces(writer, source, target)) {
      in_kernels[source] = target;
      continue;
    }
    const DType dtype = lives[source].dtype;
    const int width = std::max(element_bytes(dtype), schedule.target.least_element_bytes);
    copies.push_back(copy_kernel(source, target, dtype, schedule.buffers[source].bytes / width));
    copies.back().origins = {writer.origins.end() - (writer.origins.empty() ? 0 : 1), writer.origins.end()};
  }

  for (Kernel& kernel : schedule.kernels) {
    for (auto* accesses : {&kernel.inputs, &kernel.outputs}) {
      for (Access& access : *accesses) {
        if (access.buffer != kPositions) access.buffer = in_kernels[access.buffer];
      }
    }
  }
  for (int& result : schedule.results) result = in_results[result];
  schedule.kernels.insert(schedule.kernels.end(), copies.begin(), copies.end());
}

void lay_out_scratch(Schedule& schedule) {
  const std::vector<Life> lives = lives_of(schedule);
  std::vector<std::vector<int>> born(schedule.kernels.size());
  std::vector<std::vector<int>> dying(schedule.kernels.size());
  for (int index = 0; index < std::ssize(lives); ++index) {
    if (schedule.buffers[index].kind != Buffer::Kind::kScratch || lives[index].first_write == kNever) continue;
    born[lives[index].first_write].push_back(index);
    dying[lives[index].last_use].push_back(index);
  }

  Arena arena;
  const auto padded = [&](int index) {
    return (schedule.buffers[index].bytes + kScratchAlignment - 1) / kScratchAlignment * kScratchAlignment;
  };
  for (size_t step = 0; step < born.size(); ++step) {
    for (const int index : born[step]) schedule.buffers[index].offset = arena.take(padded(index));
    for (const int index : dying[step]) arena.give_back(schedule.buffers[index].offset, padded(index));
  }
  schedule.scratch_bytes = arena.size();
}

}  // namespace sessile::ir
