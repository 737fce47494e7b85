#include "core/dtype.h"

#include <iterator>
#include <limits>

namespace sessile {
namespace {

struct Facts {
  const char* name;
  int bytes;
};

// By TensorFlow's number.
constexpr Facts kFacts[] = {
    {"invalid", 0},     {"float32", 4}, {"float64", 8},   {"int32", 4},   {"uint8", 1},   {"int16", 2},
    {"int8", 1},        {"string", 0},  {"complex64", 8}, {"int64", 8},   {"bool", 1},    {"qint8", 1},
    {"quint8", 1},      {"qint32", 4},  {"bfloat16", 2},  {"qint16", 2},  {"quint16", 2}, {"uint16", 2},
    {"complex128", 16}, {"float16", 2}, {"resource", 4},  {"variant", 0}, {"uint32", 4},  {"uint64", 8},
};

constexpr std::string_view kReferenceSuffix = "_ref";

const Facts& facts_of(DType dtype) {
  const auto number = static_cast<size_t>(base_dtype(dtype));
  return kFacts[number < std::size(kFacts) ? number : 0];
}

}  // namespace

int element_bytes(DType dtype) { return facts_of(dtype).bytes; }

double lowest(DType dtype) {
  return visit_real(dtype, []<typename T>(T) { return static_cast<double>(std::numeric_limits<T>::lowest()); });
}

double highest(DType dtype) {
  return visit_real(dtype, []<typename T>(T) { return static_cast<double>(std::numeric_limits<T>::max()); });
}

std::string to_text(DType dtype) {
  std::string name = facts_of(dtype).name;
  if (dtype != base_dtype(dtype)) name += kReferenceSuffix;
  return name;
}

std::optional<DType> parse_dtype(std::string_view name) {
  const bool is_reference = name.ends_with(kReferenceSuffix);
  if (is_reference) name.remove_suffix(kReferenceSuffix.size());
  if (name == "float") name = "float32";
  if (name == "double") name = "float64";
  for (size_t number = 1; number < std::size(kFacts); ++number) {
    if (name == kFacts[number].name) return is_reference ? reference_dtype(DType(number)) : DType(number);
  }
  return std::nullopt;
}

}  // namespace sessile
