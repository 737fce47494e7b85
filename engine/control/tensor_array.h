// tf.TensorArray: a list of tensors that lasts for one run.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "ops/build.h"
#include "ops/indexed_slices.h"

namespace sessile {

// Names the call of tf.gradients in progress, since each call sums into gradient arrays of its own.
class GradientSource {
 public:
  explicit GradientSource(std::string name) : outer_(std::exchange(current(), std::move(name))) {}
  GradientSource(const GradientSource&) = delete;
  GradientSource& operator=(const GradientSource&) = delete;
  ~GradientSource() { current() = std::move(outer_); }

  static std::string& current() {
    static std::string name;
    return name;
  }

 private:
  std::string outer_;
};

}  // namespace sessile
