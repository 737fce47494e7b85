// Dtypes, shapes and tensors as files store them.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "core/tensor.h"
#include "formats/proto/proto.h"

namespace sessile::formats {

// Any dtype that a file may name, reference dtypes included.
DType read_dtype(const Proto& dtype);

// Whether Sessile can hold values of a dtype. It has no float16 or quantized tensors.
bool is_storable(DType dtype);

Shape read_shape(const Proto& shape);
Dims read_dims(const Proto& shape);  // Of a shape that must be full.
std::string write_shape(const Shape& shape);

// A tensor whose elements take exactly `size` bytes, of any storable dtype but string; and the way to give it them.
Tensor tensor_for_bytes(DType dtype, const Dims& dims, int64_t size);
void store_bytes(const Tensor& tensor, int64_t offset, std::string_view bytes);

// A tensor from a TensorProto that lists exactly its values, and need not say what they are.
Tensor tensor_of_values(const Proto& message, DType dtype, const Dims& dims);
std::string_view bytes_of(const Tensor& tensor);

// A file can describe a huge tensor in a few bytes, by leaving its last value to repeat. This bounds what one file
// may ask for in all.
class MemoryAllowance {
 public:
  explicit MemoryAllowance(size_t file_bytes);

  void take(double bytes, const Dims& dims);

 private:
  double left_;
};

// An empty handle when its dtype is not storable.
Tensor read_tensor(const Proto& tensor, MemoryAllowance& allowance);
std::string write_tensor(const Tensor& tensor);

}  // namespace sessile::formats
