// tf.diagnose: looks through a graph for likely mistakes, and changes nothing.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.h"

namespace sessile {

// What a rule sees, and where it reports.
class Inspection {
 public:
  Inspection(Graph& inspected, const Value& fetches);

  bool has_fetches() const { return !reached_.empty(); }

  // Whether a run of the fetches needs the node. False when none were given.
  bool is_reached(const Node& node) const { return has_fetches() && reached_[node.id]; }

  // The nodes that take one of its outputs or wait for it.
  const std::vector<Node*>& followers(const Node& node) const { return followers_[node.id]; }

  // `code` is part of the API. Without a traceback, the finding points at the line that made its first node.
  void report(std::string_view code, std::string message, const std::vector<Node*>& nodes, Traceback traceback = {});
  const List& findings() const { return findings_; }

  Graph& graph;

 private:
  std::vector<bool> reached_;
  std::vector<std::vector<Node*>> followers_;
  List findings_;
};

using Rule = void (*)(Inspection& inspection);

// A file adds its rules with `const RuleTable kAdded(kRules);`.
class RuleTable {
 public:
  explicit RuleTable(std::span<const Rule> rules);
};

// By id, whether a node is one of `targets` or must run before one.
std::vector<bool> needed_by(const Graph& graph, std::vector<Node*> targets);

// The node behind an item of a collection, or null if it has none in `graph`.
Node* node_of(const Value& item, const Graph& graph);

// "'a', 'b', 'c' and 4 more".
std::string quoted_names(const std::vector<Node*>& nodes);

}  // namespace sessile
