// Device strings such as "/job:ps/task:0/device:GPU:1".
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace sessile {

class Value;

// A part that is empty is left open.
struct DeviceName {
  std::string job;
  std::optional<int64_t> replica;
  std::optional<int64_t> task;
  std::string type;
  std::optional<int64_t> index;

  // A ValueError when it is malformed.
  static DeviceName parse(std::string_view text);

  // This name, with the parts that `inner` gives in place of its own.
  DeviceName merged(const DeviceName& inner) const;
};

std::string to_text(const DeviceName& name);  // The canonical form.

// From a string or a tf.DeviceSpec.
DeviceName device_name_of(const Value& device);

}  // namespace sessile
