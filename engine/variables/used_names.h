// The full names of scopes, which a default name must avoid.
#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

namespace sessile {

class UsedNames {
 public:
  void add(const std::string& name);
  void remove_starting_with(const std::string& prefix);

  // "", or the first of "_1", "_2"… that makes `name` a new one.
  std::string free_suffix(const std::string& name);

  // `restore` undoes all that changed since the latest `save` still open.
  void save() { saves_.push_back(changes_.size()); }
  void restore();

 private:
  static constexpr int kAbsent = 0;

  void set(const std::string& name, int next_suffix);
  void store(const std::string& name, int next_suffix);

  std::map<std::string, int> next_suffixes_;          // For each name, where the search for a free suffix starts.
  std::vector<std::pair<std::string, int>> changes_;  // What each change replaced.
  std::vector<size_t> saves_;
};

}  // namespace sessile
