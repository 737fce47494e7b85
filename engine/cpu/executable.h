// The CPU back end's one door.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>

#include "ir/kernel.h"

namespace sessile::cpu {

enum class Mode : uint8_t {
  kGenerated,    // Loops become wasm SIMD code. A native build interprets them all the same.
  kInterpreted,  // Quick to prepare, and the reference for the other back ends.
};

// Kernels made ready to run many times. They must outlive it.
class Executable {
 public:
  Executable(std::span<const ir::Kernel> kernels, Mode mode);
  ~Executable();

  // Runs the kernels in order, allocating nothing once warm. `buffers` holds the address of each buffer that they name:
  // 16-byte aligned, and readable for kTensorPadding bytes past its end. Only a Check throws once a kernel has written.
  void run(std::span<std::byte* const> buffers);

 private:
  struct Steps;
  std::unique_ptr<Steps> steps_;
};

}  // namespace sessile::cpu
