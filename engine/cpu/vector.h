// Sixteen bytes of floats, in the compiler's portable notation: wasm SIMD in the module, and the host's in tests.
#pragma once

#include <cstddef>
#include <cstring>

#include "core/dtype.h"

namespace sessile::cpu {

inline constexpr int kVectorBytes = 16;

template <typename T>
using Vector [[gnu::vector_size(kVectorBytes)]] = T;

template <typename T>
inline constexpr size_t kLanes = kVectorBytes / sizeof(T);

// Reading a whole vector is always safe, since buffers are padded.
template <typename T>
Vector<T> load_vector(const T* address) {
  Vector<T> vector;
  std::memcpy(&vector, address, sizeof(vector));
  return vector;
}

// Stores the first `count` lanes, or all if there are fewer.
template <typename T>
void store_vector(T* address, Vector<T> vector, size_t count = kLanes<T>) {
  if (count >= kLanes<T>) {
    std::memcpy(address, &vector, sizeof(vector));
    return;
  }
  address[0] = vector[0];
  if constexpr (kLanes<T> == 4) {
    if (count > 1) address[1] = vector[1];
    if (count > 2) address[2] = vector[2];
  }
}

template <typename T>
Vector<T> splat(T value) {
  return value - Vector<T>{};
}

// sum[i] += terms[i], for float32 or float64.
void add_to(DType dtype, std::byte* sum, const std::byte* terms, size_t count);

}  // namespace sessile::cpu
