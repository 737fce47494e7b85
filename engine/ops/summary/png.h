// A PNG writer that does not compress, for the small images of summaries.
#pragma once

#include <string>

#include "core/tensor.h"

namespace sessile {

// `pixels` is uint8 [height, width, channels], with 1, 3 or 4 channels.
std::string encode_png(const Tensor& pixels);

}  // namespace sessile
