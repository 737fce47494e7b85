#include "variables/used_names.h"

#include "core/text.h"

namespace sessile {

void UsedNames::add(const std::string& name) {
  if (!next_suffixes_.contains(name)) set(name, 1);
}

void UsedNames::remove_starting_with(const std::string& prefix) {
  auto next = next_suffixes_.lower_bound(prefix);
  while (next != next_suffixes_.end() && next->first.starts_with(prefix)) {
    const std::string name = (next++)->first;
    set(name, kAbsent);
  }
}

std::string UsedNames::free_suffix(const std::string& name) {
  const auto found = next_suffixes_.find(name);
  if (found == next_suffixes_.end()) return {};
  int suffix = found->second;
  while (next_suffixes_.contains(sessile::format("{}_{}", name, suffix))) ++suffix;
  set(name, suffix);
  return sessile::format("_{}", suffix);
}

void UsedNames::restore() {
  for (; changes_.size() > saves_.back(); changes_.pop_back()) store(changes_.back().first, changes_.back().second);
  saves_.pop_back();
}

void UsedNames::set(const std::string& name, int next_suffix) {
  if (!saves_.empty()) changes_.emplace_back(name, next_suffixes_[name]);
  store(name, next_suffix);
}

void UsedNames::store(const std::string& name, int next_suffix) {
  if (next_suffix == kAbsent) {
    next_suffixes_.erase(name);
  } else {
    next_suffixes_[name] = next_suffix;
  }
}

}  // namespace sessile
