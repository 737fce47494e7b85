// Working memory that all steps share, since only one runs at a time.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "core/tensor.h"

namespace sessile::cpu {

// It is as large as the largest request, and is freed with the last handle. Nothing in it outlasts a step's run.
class Scratch {
 public:
  Scratch() = default;
  Scratch(int64_t common_bytes, int64_t bytes_per_thread);

  std::byte* common() const;
  std::byte* of_thread(int thread) const { return common() + common_bytes_ + thread * bytes_per_thread_; }

 private:
  std::shared_ptr<Tensor> memory_;
  size_t common_bytes_ = 0;
  size_t bytes_per_thread_ = 0;
};

}  // namespace sessile::cpu
