// Tensors from lines of CSV, and from raw bytes.
#include <algorithm>
#include <cstring>

#include "data/element.h"
#include "data/record_file.h"
#include "ops/op_def.h"
#include "ops/strings/numbers.h"

namespace sessile::data {
namespace {

// Reads a field, and leaves `line` at the delimiter after it, or empty.
std::string take_field(std::string_view& line, char delimiter, bool has_quotes) {
  std::string field;
  if (!has_quotes || !line.starts_with('"')) {
    field = line.substr(0, line.find(delimiter));
    line.remove_prefix(field.size());
    require(field.find_first_of(has_quotes ? "\"\r\n" : "\r\n") == std::string::npos,
            "a field that holds a quote or a line break must be quoted");
    return field;
  }
  while (true) {
    const size_t end = line.find('"', 1);
    require(end != std::string::npos, "a quoted field does not end");
    field += line.substr(1, end - 1);
    line.remove_prefix(end + 1);
    if (line.empty() || line[0] == delimiter) return field;
    require(line[0] == '"', "a quote inside a field must be doubled");
    field += '"';
  }
}

// With `chosen` columns, whatever follows the last of them is not looked at.
std::vector<std::string> fields_of(std::string_view line, Compute& x, const Dims& chosen) {
  const char delimiter = x.attr("field_delim").as_string()[0];
  const bool has_quotes = x.attr("use_quote_delim").as_bool();
  std::vector<std::string> fields;
  for (int64_t column = 0; column > 0 || !line.empty(); ++column) {
    line.remove_prefix(std::min(line.find_first_not_of("\r\n"), line.size()));
    std::string field = take_field(line, delimiter, has_quotes);
    if (chosen.empty() || chosen[fields.size()] == column) fields.push_back(std::move(field));
    if (line.empty() || (!chosen.empty() && fields.size() == chosen.size())) break;
    line.remove_prefix(1);
  }
  return fields;
}

void decode_line(Compute& x, int64_t index, const Dims& chosen, const Tensors& columns) {
  const std::vector<std::string> fields = fields_of(x[0].strings()[index], x, chosen);
  require(fields.size() == columns.size(), "it has {} fields, but must have {}", fields.size(), columns.size());
  for (int i = 0; i < std::ssize(fields); ++i) {
    const std::string& field = fields[i];
    if (field.empty() || field == x.attr("na_value").as_string()) {
      require(x[i + 1].size() == 1, "field {} is missing, and has no default", i);
      columns[i].copy_from(index, x[i + 1], 0, 1);
    } else if (columns[i].dtype() == kString) {
      columns[i].strings()[index] = field;
    } else {
      require(parse_number_into(columns[i], index, field), "field {} is '{}', which is no {}{}", i, field,
              columns[i].dtype(),
              field.starts_with(kByteOrderMark) ? "; save the file without its byte order mark" : "");
    }
  }
}

Shapes csv_shape(OpContext& c) {
  require(c.attr("field_delim").as_string().size() == 1, "the delimiter must be one character");
  const Dims chosen = c.attr("select_cols").as_ints();
  require(chosen.empty() || (std::ssize(chosen) == c.output_count() && chosen[0] >= 0 &&
                             std::ranges::adjacent_find(chosen, std::greater_equal()) == chosen.end()),
          "`selectCols` must have a column for each default, in rising order, but is {}", chosen);
  for (int i = 1; i < c.input_count(); ++i) {
    const DType dtype = c.dtype(i);
    require(c.shape(i).rank() <= 1 && c.shape(i).size() <= 1, "a default is one value or none, not {}", c.shape(i));
    if (is_floating(dtype) || dtype == kInt32 || dtype == kInt64 || dtype == kString) continue;
    fail(ErrorKind::kType, "a column cannot be {}", dtype);
  }
  return Shapes(c.output_count(), c.shape(0));
}

Tensors decode_csv(Compute& x) {
  Tensors columns;
  for (int i = 0; i < x.output_count(); ++i) columns.push_back(x.allocate(i));
  const Dims chosen = x.attr("select_cols").as_ints();
  for (int64_t index = 0; index < x[0].size(); ++index) {
    try {
      decode_line(x, index, chosen, columns);
    } catch (const Error& error) {
      fail(error.kind, "in {}, {}", origin_of(x[0], index), error.message);
    }
  }
  return columns;
}

Tensors decode_raw(Compute& x) {
  const DType dtype = x.output_dtype();
  const size_t length = x[0].size() > 0 ? x[0].strings()[0].size() : 0;
  const size_t width = element_bytes(dtype);
  require(length % width == 0, "{} has {} bytes, which make no whole number of {}", origin_of(x[0], 0), length, dtype);
  const Tensor result(dtype, x.shape(0).concat({static_cast<int64_t>(length / width)}).dims());
  for (int64_t i = 0; i < x[0].size(); ++i) {
    const std::string& bytes = x[0].strings()[i];
    if (bytes.size() != length)
      refuse("{} has {} bytes, but the first has {}", origin_of(x[0], i), bytes.size(), length);
    std::memcpy(result.bytes() + i * length, bytes.data(), length);
  }
  const bool is_swapped = !x.attr("little_endian").as_bool();
  const int part = element_bytes(real_dtype(dtype));
  for (int64_t at = 0; (is_swapped || dtype == kBool) && at < result.byte_size(); at += part) {
    uint8_t* number = result.data<uint8_t>() + at;
    std::reverse(number, number + part);
    if (dtype == kBool) *number = *number != 0 ? 1 : 0;
  }
  return {result};
}

constexpr OpDef kOps[] = {
    {.signature = "DecodeCSV(records: string, record_defaults: OUT_TYPE) -> OUT_TYPE; OUT_TYPE: types, "
                  "field_delim = ',', use_quote_delim = true, na_value = '', select_cols: ints = []",
     .api = "decodeCsv|io.decodeCsv(records, recordDefaults: readonly TensorLike[], fieldDelim = ',', "
            "useQuoteDelim = true, name?, naValue = '', selectCols?: number[]): Tensor[]",
     .doc = "A tensor for each column of some lines. Its default gives its dtype; an empty default makes it required.",
     .shape = csv_shape,
     .compute = decode_csv,
     .gradient = no_gradient},
    {.signature = "DecodeRaw(bytes: string) -> out_type; out_type: number|bool, little_endian = true",
     .api = "decodeRaw|io.decodeRaw(inputBytes, outType: DTypeLike, littleEndian = true, name?)",
     .doc = "The bytes of each string as numbers, along a new last axis.",
     .shape = [](OpContext& c) -> Shapes { return {c.shape(0).concat({kUnknown})}; },
     .compute = decode_raw,
     .gradient = no_gradient},
};
const OpTable kRegistered(kOps);

}  // namespace
}  // namespace sessile::data
