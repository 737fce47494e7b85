// The nodes that a run needs, and the loops that they stand in.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <vector>

#include "graph/graph.h"

namespace sessile::plan {

// A loop, or the whole run. An Enter stands in the frame around its loop, and an Exit inside.
struct Frame {
  Frame* parent = nullptr;
  int depth = 0;
  std::vector<Node*> nodes;  // Each after its inputs.
  std::vector<Node*> enters;
  std::map<std::string, Frame*> children;
};

// A variable that a node reads or assigns.
struct VariableUse {
  const Node* variable;
  bool is_write;
};

class Subgraph {
 public:
  // Refuses, all at once, the placeholders that are not fed and the ops that cannot run.
  Subgraph(Graph& graph, const List& fetches, const Outputs& feeds);

  // The position of a tensor among the feeds, or -1.
  int feed_of(Output output) const;

  // The nodes that must run before `node`. The back edges of loops do not count.
  std::vector<Node*> predecessors(const Node& node) const;

  Frame& root() { return frames_.front(); }
  Frame& frame_of(const Node& node) const { return *facts_[node.id].frame; }
  Frame& frame_of_outputs(const Node& node) const { return *facts_[node.id].output_frame; }

  // The variable that `output` is another name for, or null. Whatever consumes such an output reads the variable then.
  const Node* variable_of(Output output) const;

  // Whether `node` only gives its first input's variable another name.
  bool is_alias(const Node& node) const { return facts_[node.id].variable != nullptr && !is_writer(node); }

  std::vector<VariableUse> variable_uses(const Node& node) const;

 private:
  struct Facts {
    bool is_needed = false;
    Frame* frame = nullptr;
    Frame* output_frame = nullptr;
    const Node* variable = nullptr;
  };

  static bool is_writer(const Node& node);
  std::vector<Node*> prune(const List& fetches);
  void refuse_unrunnable(const std::vector<Node*>& nodes) const;
  void place_in_frame(Node& node);
  const Node* find_variable(const Node& node) const;

  std::map<Output, int> feeds_;
  std::vector<Facts> facts_;  // By node id.
  std::deque<Frame> frames_;
};

bool is_back_edge(const Node& node, Output input);

// The numbers of the items in an order that respects `predecessors`, the lowest that is ready first. It is shorter than
// the list if there is a cycle.
std::vector<int> topological_order(const std::vector<std::vector<int>>& predecessors);

}  // namespace sessile::plan
