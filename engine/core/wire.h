// The protocol buffer wire format.
//
// Not protozero: its only release on npm, 1.5.1, checks a length by adding it to a pointer, which wraps around in
// 32-bit WebAssembly, and it asserts on a bad tag. Both would let a corrupt file trap the engine.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace sessile::wire {

enum class Type : uint8_t { kVarint = 0, kFixed64 = 1, kBytes = 2, kFixed32 = 5 };

// Numbers without a tag. The `take_` functions advance `bytes`, and throw a DataLossError when it ends too soon.
void append_varint(std::string& bytes, uint64_t value);
void append_fixed(std::string& bytes, uint64_t value, int width);  // Little-endian.
uint64_t take_varint(std::string_view& bytes);
uint64_t take_fixed(std::string_view& bytes, int width);
std::string_view take_bytes(std::string_view& bytes, uint64_t count);
uint64_t take_number(std::string_view& bytes, Type type);  // Of any type but kBytes.

// Builds a message field by field: `Writer().bytes(1, tag).float32(2, value).take()`.
class Writer {
 public:
  Writer& varint(int field, int64_t value);
  Writer& float32(int field, float value);
  Writer& float64(int field, double value);
  Writer& number(int field, Type type, uint64_t bits);

  // Also a string, or packed numbers.
  Writer& bytes(int field, std::string_view value);
  Writer& message(int field, const Writer& inner) { return bytes(field, inner.bytes_); }

  // Fields that are encoded already.
  Writer& raw(std::string_view fields);

  std::string_view view() const { return bytes_; }
  std::string take() { return std::move(bytes_); }

 private:
  void tag(int field, Type type);

  std::string bytes_;
};

// Walks a message that it does not own: `for (Reader field(bytes); field.next();)`. Malformed bytes are a
// DataLossError.
class Reader {
 public:
  explicit Reader(std::string_view message) : rest_(message) {}

  bool next();

  int number() const { return number_; }
  Type type() const { return type_; }
  uint64_t bits() const { return bits_; }            // Of a number; otherwise 0.
  std::string_view bytes() const { return bytes_; }  // Of a kBytes field; otherwise empty.
  std::string_view raw() const { return raw_; }      // The whole field, tag included.

 private:
  std::string_view rest_;
  std::string_view raw_;
  std::string_view bytes_;
  uint64_t bits_ = 0;
  int number_ = 0;
  Type type_ = Type::kVarint;
};

}  // namespace sessile::wire
