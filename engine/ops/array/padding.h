// The [before, after] pairs that padding and cropping ops take.
#pragma once

#include <cstdint>
#include <optional>

#include "ops/op_def.h"

namespace sessile {

struct Margins {
  Dims before;
  Dims after;
};

// The margins in an input, if they are known. There must be `count` pairs, unless that is kUnknown.
std::optional<Margins> known_margins(OpContext& c, int input, int64_t count);

}  // namespace sessile
