#include "core/wire.h"

#include <bit>

#include "core/error.h"

namespace sessile::wire {
namespace {

constexpr uint64_t kMaxFieldNumber = (1 << 29) - 1;

int fixed_width(Type type) { return type == Type::kFixed32 ? 4 : 8; }

}  // namespace

void append_varint(std::string& bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
  bytes.push_back(static_cast<char>(value));
}

void append_fixed(std::string& bytes, uint64_t value, int width) {
  for (int i = 0; i < width; ++i) bytes.push_back(static_cast<char>(value >> (8 * i)));
}

uint64_t take_varint(std::string_view& bytes) {
  uint64_t value = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    if (bytes.empty()) fail(ErrorKind::kDataLoss, "it is truncated or corrupt: it ends inside a number");
    const uint64_t byte = static_cast<uint8_t>(bytes[0]);
    bytes.remove_prefix(1);
    value |= (byte & 0x7f) << shift;
    if (byte < 0x80) return value;
  }
  fail(ErrorKind::kDataLoss, "it is corrupt: a number runs on for more than ten bytes");
}

uint64_t take_fixed(std::string_view& bytes, int width) {
  const std::string_view digits = take_bytes(bytes, width);
  uint64_t value = 0;
  for (int i = 0; i < width; ++i) value |= uint64_t{static_cast<uint8_t>(digits[i])} << (8 * i);
  return value;
}

std::string_view take_bytes(std::string_view& bytes, uint64_t count) {
  if (count > bytes.size()) {
    fail(ErrorKind::kDataLoss, "it is truncated or corrupt: a field needs {} bytes, but {} are left",
         static_cast<double>(count), bytes.size());
  }
  const std::string_view taken = bytes.substr(0, count);
  bytes.remove_prefix(count);
  return taken;
}

uint64_t take_number(std::string_view& bytes, Type type) {
  return type == Type::kVarint ? take_varint(bytes) : take_fixed(bytes, fixed_width(type));
}

void Writer::tag(int field, Type type) {
  append_varint(bytes_, static_cast<uint64_t>(field) << 3 | static_cast<uint64_t>(type));
}

Writer& Writer::varint(int field, int64_t value) { return number(field, Type::kVarint, value); }

Writer& Writer::float32(int field, float value) {
  return number(field, Type::kFixed32, std::bit_cast<uint32_t>(value));
}

Writer& Writer::float64(int field, double value) {
  return number(field, Type::kFixed64, std::bit_cast<uint64_t>(value));
}

Writer& Writer::number(int field, Type type, uint64_t bits) {
  tag(field, type);
  if (type == Type::kVarint) {
    append_varint(bytes_, bits);
  } else {
    append_fixed(bytes_, bits, fixed_width(type));
  }
  return *this;
}

Writer& Writer::bytes(int field, std::string_view value) {
  tag(field, Type::kBytes);
  append_varint(bytes_, value.size());
  return raw(value);
}

Writer& Writer::raw(std::string_view fields) {
  bytes_ += fields;
  return *this;
}

bool Reader::next() {
  if (rest_.empty()) return false;
  const std::string_view start = rest_;
  const uint64_t tag = take_varint(rest_);
  type_ = static_cast<Type>(tag & 7);
  const bool is_number = type_ == Type::kVarint || type_ == Type::kFixed32 || type_ == Type::kFixed64;
  if (tag >> 3 == 0 || tag >> 3 > kMaxFieldNumber || !(is_number || type_ == Type::kBytes)) {
    fail(ErrorKind::kDataLoss, "it is corrupt, or no protocol buffer: a field has the impossible tag {}", tag);
  }
  number_ = static_cast<int>(tag >> 3);
  bits_ = is_number ? take_number(rest_, type_) : 0;
  bytes_ = is_number ? std::string_view() : take_bytes(rest_, take_varint(rest_));
  raw_ = start.substr(0, start.size() - rest_.size());
  return true;
}

}  // namespace sessile::wire
