// tf.IndexedSlices, and the passage between a Gradient and what users see of one.
#pragma once

#include "ops/op_def.h"

namespace sessile {

// An object made of tensors, which can pass through a branch or round a loop as a tensor does.
class Composite : public Object {
 public:
  virtual Outputs components() const = 0;

  // An object like this one, with other components.
  virtual Value rebuilt(const Outputs& components) const = 0;
};

class IndexedSlices : public Composite {
 public:
  explicit IndexedSlices(const Gradient& slices) : slices_(slices) {}

  std::string_view class_name() const override { return "IndexedSlices"; }
  std::string describe() const override;
  Output as_output(bool by_reference) override;
  Outputs components() const override;
  Value rebuilt(const Outputs& components) const override;

  const Gradient& slices() const { return slices_; }

 private:
  Gradient slices_;
};

// From null, an IndexedSlices or anything that converts to a tensor. Bare numbers take the `preferred` dtype.
Gradient to_gradient(const Value& value, DType preferred = kInvalid);

// Null, a tensor or an IndexedSlices.
Value to_value(const Gradient& gradient);

// A sparse gradient as it is, and a dense one as slices that hold every row.
Gradient as_slices(const Gradient& gradient);

}  // namespace sessile
