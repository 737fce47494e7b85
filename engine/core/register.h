// WebAssembly passes a struct through memory unless it holds a single scalar. For the few small values that nearly
// every call takes, those copies would be a tenth of the module.
#pragma once

#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

namespace sessile {

// A value of two words as one scalar, where there is a scalar that wide.
template <typename T>
class InRegister {
 public:
  [[gnu::always_inline]] InRegister(T value = {}) : bits_(std::bit_cast<Bits>(value)) {}
  [[gnu::always_inline]] T operator*() const { return std::bit_cast<T>(bits_); }

 private:
  using Bits = std::conditional_t<sizeof(T) == sizeof(uint64_t), uint64_t, T>;
  Bits bits_;
};

// A std::string_view for the parameters that name an op, a node, an attribute or an argument.
class Name {
 public:
  Name() = default;
  [[gnu::always_inline]] Name(std::string_view text) : text_(text) {}
  [[gnu::always_inline]] Name(const char* text) : text_(text) {}
  Name(const std::string& text) : text_(text) {}

  [[gnu::always_inline]] operator std::string_view() const { return *text_; }
  bool empty() const { return (*text_).empty(); }
  bool operator==(std::string_view other) const { return *text_ == other; }

 private:
  InRegister<std::string_view> text_;
};

}  // namespace sessile
