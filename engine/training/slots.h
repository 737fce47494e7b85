// Slots: variables that go with another variable or a tensor, such as its momentum or its moving average.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

#include "variables/variable.h"

namespace sessile {

// Makes "<primary>/<suffix>" under the variable scope, on the primary's device if that is a variable. `initializer` is
// a value, or a function if `shape` is given.
Variable& make_slot(const Value& primary, std::string_view suffix, const Value& initializer, const Value& shape = {},
                    const Value& dtype = {});

// A slot of the primary's shape and dtype.
Variable& make_filled_slot(const Value& primary, std::string_view suffix, double value);

// The tensor that identifies a variable or a tensor: for a variable, its reference or its handle.
Output primary_tensor(const Value& primary);

// Variables by name and by what they go with, in any number of graphs.
class SlotTable {
 public:
  Variable* find(std::string_view name, Output primary) const;
  Variable& add(std::string_view name, Output primary, Variable& slot);

  // Variables that go with a whole graph.
  Variable* find(std::string_view name, const Graph& graph) const;
  Variable& add(std::string_view name, Variable& variable);

  // The distinct names of those that have a primary, sorted.
  std::vector<std::string> slot_names() const;

  // Sorted by their own names.
  std::vector<Variable*> variables(const Graph& graph) const;

 private:
  // A name, a graph, and the primary's node and index or kNoPrimary. The Values keep each graph's address in use.
  using Key = std::tuple<std::string, const Graph*, int, int>;
  static constexpr int kNoPrimary = -1;

  Variable* find(const Key& key) const;
  Variable& add(const Key& key, Variable& variable);

  std::map<Key, Value> slots_;
  const Graph* last_graph_ = nullptr;
};

}  // namespace sessile
