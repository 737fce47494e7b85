// Filling a lookup table from the lines of a file.
#include "data/record_file.h"
#include "ops/lookup/table.h"
#include "ops/strings/numbers.h"
#include "value/host.h"

namespace sessile::data {
namespace {

// The keys or the values. `index` is a column, or one of tf.lookup.TextFileIndex.
Tensor column_of(Compute& x, const std::vector<std::string>& lines, int64_t index, DType dtype) {
  const std::string& delimiter = x.attr("delimiter").as_string();
  require(delimiter.size() == 1, "the delimiter must be one character, not '{}'", delimiter);
  const Tensor column(dtype, {std::ssize(lines)});
  for (int64_t row = 0; row < column.size(); ++row) {
    const std::vector<std::string_view> fields = split(lines[row], delimiter[0]);
    require(!lines[row].empty() && index < std::ssize(fields), "line {} of {} is empty, or has too few columns",
            row + 1, x[1].strings()[0]);
    const std::string text(index == kLineNumber ? to_text(row + x.attr("offset").as_int())
                           : index < 0          ? lines[row]
                                                : fields[index]);
    if (dtype == kString) column.strings()[row] = text;
    require(dtype == kString || parse_number_into(column, row, text), "line {} of {} has '{}' in the place of {}",
            row + 1, x[1].strings()[0], text, dtype);
  }
  return column;
}

Tensors initialize_from_file(Compute& x) {
  x.shape(1).with_rank(0, "the name of the file");
  LookupTable& table = LookupTable::of(x);
  const int64_t wanted = x.attr("vocab_size").as_int();
  RecordFile file(x.runtime().files, x[1].strings()[0], {RecordFormat::Kind::kLines});
  std::vector<std::string> lines;
  while (std::ssize(lines) != wanted) {
    const Tensor line = file.next();
    if (!line) break;
    lines.push_back(line.strings()[0]);
  }
  require(std::ssize(lines) >= wanted, "{} has {} lines, fewer than `vocabSize`, {}", x[1].strings()[0], lines.size(),
          wanted);
  if (!lines.empty() && lines[0].starts_with(kByteOrderMark)) {
    host().warn(
        format("{} starts with a byte order mark, which is read as part of its first line, as in TensorFlow. "
               "Save the file without one.",
               x[1].strings()[0]));
  }
  table.initialize(column_of(x, lines, x.attr("key_index").as_int(), table.key_dtype),
                   column_of(x, lines, x.attr("value_index").as_int(), table.value_dtype));
  return {};
}

constexpr OpDef kOps[] = {
    {.signature = "InitializeTableFromTextFileV2(table_handle: resource, filename: string); key_index: int, "
                  "value_index: int, vocab_size = -1, offset = 0, delimiter = '\t'",
     .stateful = true,
     .shape = unknown_shape,
     .compute = initialize_from_file},
};
const OpTable kRegistered(kOps);

}  // namespace
}  // namespace sessile::data
