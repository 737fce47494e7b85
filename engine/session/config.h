// The settings of a session.
#pragma once

#include <string>

#include "graph/value.h"

namespace sessile {

struct SessionConfig {
  bool allow_soft_placement = false;
  bool log_device_placement = false;
  std::string default_device;  // Empty for that of `ready`.
  double timeout_ms = 0;
};

// From null, a plain object or a tf.ConfigProto.
SessionConfig read_config(const Value& config);

}  // namespace sessile
