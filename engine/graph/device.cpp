#include "graph/device.h"

#include <charconv>

#include "core/error.h"

namespace sessile {
namespace {

[[noreturn]] void refuse_device(std::string_view text, const char* problem) {
  refuse("'{}' is not a device: {}. One looks like '/cpu:0' or '/job:ps/task:0/device:GPU:0'", text, problem);
}

std::optional<int64_t> parse_number(std::string_view digits, std::string_view text) {
  if (digits == "*") return std::nullopt;
  int64_t number = 0;
  const auto [end, problem] = std::from_chars(digits.data(), digits.data() + digits.size(), number);
  if (problem != std::errc() || end != digits.data() + digits.size()) refuse_device(text, "a number is malformed");
  return number;
}

}  // namespace

DeviceName DeviceName::parse(std::string_view text) {
  DeviceName name;
  for (const std::string_view part : split(text, '/')) {
    if (part.empty()) continue;
    const std::vector<std::string_view> words = split(part, ':');
    const std::string head = lower_case(words[0]);
    const bool is_short_form = words.size() <= 2 && (head == "cpu" || head == "gpu" || head == "tpu");
    if (words.size() == 2 && words[0] == "job") {
      name.job = words[1];
    } else if (words.size() == 2 && words[0] == "replica") {
      name.replica = parse_number(words[1], text);
    } else if (words.size() == 2 && words[0] == "task") {
      name.task = parse_number(words[1], text);
    } else if (is_short_form || (words.size() == 3 && words[0] == "device")) {
      if (!name.type.empty()) refuse_device(text, "it names two devices");
      name.type = is_short_form ? words[0] : words[1];
      if (is_short_form || name.type == "cpu" || name.type == "gpu") {
        for (char& letter : name.type) letter = static_cast<char>(letter & ~32);
      }
      if (words.size() > 1) name.index = parse_number(words.back(), text);
    } else {
      refuse_device(text, "a part is unknown");
    }
  }
  return name;
}

DeviceName DeviceName::merged(const DeviceName& inner) const {
  return {
      .job = inner.job.empty() ? job : inner.job,
      .replica = inner.replica ? inner.replica : replica,
      .task = inner.task ? inner.task : task,
      .type = inner.type.empty() ? type : inner.type,
      .index = inner.index ? inner.index : index,
  };
}

std::string to_text(const DeviceName& name) {
  std::string text;
  if (!name.job.empty()) text += format("/job:{}", name.job);
  if (name.replica) text += format("/replica:{}", *name.replica);
  if (name.task) text += format("/task:{}", *name.task);
  if (!name.type.empty()) text += format("/device:{}:{}", name.type, name.index ? to_text(*name.index) : "*");
  return text;
}

}  // namespace sessile
