// A variable that is kept as several, split along one axis.
#pragma once

#include <string>
#include <vector>

#include "variables/variable.h"

namespace sessile {

// Its graph owns it.
class PartitionedVariable : public Object {
 public:
  // Each part has its SaveSliceInfo. `counts` has the number of parts along each axis.
  PartitionedVariable(std::vector<Variable*> parts, Dims counts);

  std::string_view class_name() const override { return "PartitionedVariable"; }
  std::string describe() const override;

  // The parts, joined. The whole cannot be written through a reference.
  Output as_output(bool by_reference) override;

  const std::vector<Variable*>& parts() const { return parts_; }
  const Dims& counts() const { return counts_; }
  const std::string& name() const { return parts_[0]->def().save_slice->full_name; }
  Shape shape() const { return parts_[0]->def().save_slice->full_shape; }
  DType dtype() const { return parts_[0]->dtype(); }

 private:
  std::vector<Variable*> parts_;
  Dims counts_;
};

// Asks a partitioner for the number of parts along each axis, and checks its answer.
Dims count_parts(const Value& partitioner, const Shape& shape, DType dtype);

// The parts that those counts give. Where they cannot be equal, the first ones are one longer.
std::vector<SaveSliceInfo> split_evenly(const std::string& name, const Dims& shape, const Dims& counts);

}  // namespace sessile
