// One kernel, made ready to run.
#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "ir/kernel.h"

namespace sessile::cpu {

using Buffers = std::span<std::byte* const>;

class Step {
 public:
  virtual ~Step() = default;
  virtual void run(Buffers buffers) = 0;
};

template <typename T = std::byte>
T* address_of(const ir::Access& access, Buffers buffers) {
  return reinterpret_cast<T*>(buffers[access.buffer] + access.offset * element_bytes(access.dtype));
}

// Kernels that need no preparation.
void multiply_matrices(const ir::Kernel& kernel, Buffers buffers);
void convolve(const ir::Kernel& kernel, Buffers buffers);
void pool(const ir::Kernel& kernel, Buffers buffers);
void gather(const ir::Kernel& kernel, Buffers buffers);
void scatter(const ir::Kernel& kernel, Buffers buffers);
void fill_random(const ir::Kernel& kernel, Buffers buffers);

std::unique_ptr<Step> interpreted_loop(const ir::Kernel& kernel);

}  // namespace sessile::cpu
