// What the gradients of the TensorArray ops need to know.
#pragma once

#include <string>

namespace sessile {

// Names the call of tf.gradients in progress, since each call sums into gradient arrays of its own.
class GradientSource {
 public:
  explicit GradientSource(std::string name);
  GradientSource(const GradientSource&) = delete;
  GradientSource& operator=(const GradientSource&) = delete;
  ~GradientSource();

 private:
  std::string outer_;
};

}  // namespace sessile
