// Reading the rows of tensors in a loop, and collecting rows from one.
#pragma once

#include <vector>

#include "control/tensor_array.h"

namespace sessile {

// A structure of tensors, to be read one row at a time.
class RowReader {
 public:
  // `what` names the structure in errors.
  RowReader(const Value& structure, const char* what);

  Output count() const { return count_; }
  int64_t known_count() const { return known_count_; }

  // A structure like the given one. Each row can be read once.
  Value read(const Operand& index) const;

 private:
  Value structure_;
  std::vector<const TensorArray*> arrays_;
  Output count_;
  int64_t known_count_ = kUnknown;
};

// Tensors that get one row for each of a reader's. Their flows must be variables of the loop that writes the rows.
class RowWriter {
 public:
  RowWriter(const RowReader& reader, const std::vector<DType>& dtypes, bool infers_shapes = true);

  const Outputs& initial_flows() const { return initial_flows_; }

  // Both take the flows from the end of `state`. `write` gives the new ones.
  Outputs write(const Outputs& state, const Operand& index, const List& rows) const;
  List stack(const Outputs& state) const;

 private:
  const TensorArray& array(size_t i, const Outputs& state) const;

  const RowReader& reader_;
  std::vector<const TensorArray*> arrays_;
  Outputs initial_flows_;
};

}  // namespace sessile
