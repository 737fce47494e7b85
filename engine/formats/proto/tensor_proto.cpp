#include "formats/proto/tensor_proto.h"

#include <algorithm>
#include <cstring>

#include "core/half.h"

namespace sessile::formats {
namespace {

constexpr double kBaseAllowance = 256 << 20;
constexpr double kAllowancePerByte = 1000;

// The field of a TensorProto that lists the values of a dtype. A complex number takes two places in it.
std::string_view values_field(DType dtype) {
  switch (dtype) {
    case kFloat32:
      return "float_val";
    case kFloat64:
      return "double_val";
    case kComplex64:
      return "scomplex_val";
    case kComplex128:
      return "dcomplex_val";
    case kInt64:
      return "int64_val";
    case kUint32:
      return "uint32_val";
    case kUint64:
      return "uint64_val";
    case kBool:
      return "bool_val";
    case kString:
      return "string_val";
    default:
      return is_half(dtype) ? "half_val" : "int_val";
  }
}

// Gives how many whole elements the message lists.
int64_t read_values(const Proto& message, const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  const Field* field = &message.type()[values_field(dtype)];
  const int parts = is_complex(dtype) ? 2 : 1;
  const int width = element_bytes(real_dtype(dtype));
  int64_t count = 0;
  for (Cursor cursor(message); cursor.next();) {
    if (cursor.field() != field) continue;
    if (count == tensor.size() * parts) {
      fail(ErrorKind::kDataLoss, "a tensor of shape {} has too many values", tensor.dims());
    }
    if (dtype == kString) {
      tensor.strings()[count] = cursor.value().bytes();
    } else {
      const int64_t bits = dtype == kBool ? int64_t{cursor.value().integer() != 0} : cursor.value().integer();
      std::memcpy(tensor.bytes() + count * width, &bits, width);
    }
    ++count;
  }
  return count / parts;
}

// Repeats the element before `begin` to the end, doubling the run each time.
void repeat_last(const Tensor& tensor, int64_t begin) {
  for (int64_t end = begin; end < tensor.size();) {
    const int64_t count = std::min(end - begin + 1, tensor.size() - end);
    tensor.copy_from(end, tensor, begin - 1, count);
    end += count;
  }
}

bool is_uniform(const Tensor& tensor) {
  const std::string_view bytes = bytes_of(tensor);
  const size_t width = element_bytes(tensor.dtype());
  return !bytes.empty() && bytes.substr(width) == bytes.substr(0, bytes.size() - width);
}

void write_first_value(Draft& draft, const Tensor& tensor) {
  const DType dtype = tensor.dtype();
  if (is_integer(dtype) && !is_unsigned(dtype)) {
    draft.add(values_field(dtype), tensor.integer());
    return;
  }
  for (std::string_view parts = bytes_of(tensor).substr(0, element_bytes(dtype)); !parts.empty();) {
    draft.add(values_field(dtype), static_cast<int64_t>(wire::take_fixed(parts, element_bytes(real_dtype(dtype)))));
  }
}

}  // namespace

DType read_dtype(const Proto& dtype) {
  if (dtype.integer() < 0 || dtype.integer() >= 2 * kReferenceOffset) {
    fail(ErrorKind::kDataLoss, "{} is not a dtype", dtype.integer());
  }
  return static_cast<DType>(dtype.integer());
}

bool is_storable(DType dtype) { return is_number(dtype) || dtype == kBool || dtype == kString; }

Shape read_shape(const Proto& shape) {
  if (shape["unknown_rank"].integer() != 0) return {};
  Dims dims;
  for (const Proto& dim : shape.all("dim")) {
    dims.push_back(dim["size"].integer());
    if (dims.back() < kUnknown || dims.size() > kMaxRank) fail(ErrorKind::kDataLoss, "{} is not a shape", dims);
  }
  return dims;
}

Dims read_dims(const Proto& shape) {
  const Shape full = read_shape(shape);
  if (!full.is_full()) fail(ErrorKind::kDataLoss, "a tensor has the incomplete shape {}", full);
  return full.dims();
}

std::string write_shape(const Shape& shape) {
  Draft draft("TensorShapeProto");
  for (const int64_t size : shape.dims()) draft.add("dim", Draft("Dim").add("size", size));
  return draft.add("unknown_rank", int64_t{!shape.has_rank()}).take();
}

Tensor tensor_for_bytes(DType dtype, const Dims& dims, int64_t size) {
  const auto needed = static_cast<double>(element_count(dims)) * element_bytes(dtype);
  if (dtype == kString || needed != static_cast<double>(size)) {
    fail(ErrorKind::kDataLoss, "a {} tensor of shape {} cannot have {} bytes", dtype, dims, size);
  }
  return Tensor::uninitialized(dtype, dims);
}

void store_bytes(const Tensor& tensor, int64_t offset, std::string_view bytes) {
  if (tensor.dtype() == kBool) {
    std::ranges::transform(bytes, tensor.data<bool>() + offset, [](char byte) { return byte != 0; });
  } else {
    std::ranges::copy(bytes, tensor.data<char>() + offset);
  }
}

Tensor tensor_of_values(const Proto& message, DType dtype, const Dims& dims) {
  // Each value takes a byte at least.
  Tensor tensor(dtype, element_count(dims) <= std::ssize(message.bytes()) ? dims : Dims{0});
  if (read_values(message, tensor) != element_count(dims))
    fail(ErrorKind::kDataLoss, "a tensor of shape {} has too few values", dims);
  return tensor;
}

std::string_view bytes_of(const Tensor& tensor) {
  return {tensor.data<char>(), static_cast<size_t>(tensor.byte_size())};
}

MemoryAllowance::MemoryAllowance(size_t file_bytes)
    : left_(kBaseAllowance + kAllowancePerByte * static_cast<double>(file_bytes)) {}

void MemoryAllowance::take(double bytes, const Dims& dims) {
  left_ -= bytes;
  if (left_ >= 0) return;
  fail(ErrorKind::kResourceExhausted, "a constant of shape {} needs {} bytes, out of all proportion to the file", dims,
       bytes);
}

Tensor read_tensor(const Proto& message, MemoryAllowance& allowance) {
  const DType dtype = read_dtype(message["dtype"]);
  if (!is_storable(dtype)) return {};
  const Dims dims = read_dims(message["tensor_shape"]);
  const std::string_view content = message["tensor_content"].bytes();
  if (!content.empty()) {
    const Tensor tensor = tensor_for_bytes(dtype, dims, std::ssize(content));
    store_bytes(tensor, 0, content);
    return tensor;
  }

  const size_t each =
      dtype == kString ? sizeof(std::string) + message["string_val"].bytes().size() : element_bytes(dtype);
  allowance.take(static_cast<double>(element_count(dims)) * static_cast<double>(each), dims);
  Tensor tensor(dtype, dims);
  const int64_t listed = read_values(message, tensor);
  if (listed > 0) repeat_last(tensor, listed);
  return tensor;
}

std::string write_tensor(const Tensor& tensor) {
  // Beyond this, a tensor is written in full, so that reading it back stays within the allowance.
  constexpr int64_t kMaxRepeatedBytes = 16 << 10;

  Draft draft("TensorProto");
  draft.add("dtype", static_cast<int64_t>(tensor.dtype())).add("tensor_shape", write_shape(tensor.dims()));
  if (tensor.dtype() == kString) {
    for (const std::string& text : tensor.strings()) draft.add("string_val", text);
  } else if (tensor.byte_size() <= kMaxRepeatedBytes && is_uniform(tensor)) {
    write_first_value(draft, tensor);
  } else {
    draft.add("tensor_content", bytes_of(tensor));
  }
  return draft.take();
}

}  // namespace sessile::formats
