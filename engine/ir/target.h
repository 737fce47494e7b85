// What a back end asks of the kernels and buffers that it is given.
#pragma once

#include <cstdint>
#include <limits>

namespace sessile::ir {

// The defaults are the CPU's.
struct Target {
  int least_element_bytes = 1;

  // How many inputs, results and large constants one loop may touch. Scratch memory and small constants do not count.
  int max_own_buffers = std::numeric_limits<int>::max();
  int64_t largest_shared_constant = 0;  // In elements.
};

}  // namespace sessile::ir
