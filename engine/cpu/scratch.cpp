#include "cpu/scratch.h"

#include "cpu/step.h"
#include "cpu/threads.h"

namespace sessile::cpu {
namespace {

int64_t whole_lines(int64_t bytes) { return divide_up(bytes, kCacheLineBytes) * kCacheLineBytes; }

}  // namespace

Scratch::Scratch(int64_t common_bytes, int64_t bytes_per_thread)
    : common_bytes_(whole_lines(common_bytes)), bytes_per_thread_(whole_lines(bytes_per_thread)) {
  static std::weak_ptr<Tensor> current;
  memory_ = current.lock();
  if (!memory_) current = memory_ = std::make_shared<Tensor>();
  const int64_t bytes = kCacheLineBytes + whole_lines(common_bytes) + thread_count() * whole_lines(bytes_per_thread);
  if (!*memory_ || memory_->size() < bytes) *memory_ = Tensor::uninitialized(kUint8, {bytes});
}

std::byte* Scratch::common() const {
  std::byte* bytes = memory_->bytes();
  return bytes + (-reinterpret_cast<uintptr_t>(bytes) & (kCacheLineBytes - 1));
}

}  // namespace sessile::cpu
