#include "control/recovery.h"

#include <algorithm>

#include "control/branch.h"
#include "control/loop.h"
#include "ops/registry.h"

namespace sessile {
namespace {

struct Choice {
  Output predicate;  // Before any Identity.
  Branch* branch;
};

struct Recovered {
  int node_count = 0;  // The nodes before this one have their regions.
  std::vector<Loop*> loops;
  std::vector<Choice> choices;
};

Loop& loop_around(const Node& node, Region* region) {
  require(loop_of(region) != nullptr, "{} '{}' is in no loop, so the graph cannot be differentiated", node.type,
          node.name);
  return *loop_of(region);
}

// The innermost region among those of a node's inputs.
Region* innermost_input(const Node& node) {
  Region* found = nullptr;
  const auto consider = [&found](Region* region) { found = is_open_to(found, region) ? region : found; };
  for (const Output x : node.inputs) consider(home_of(x));
  if (!node.inputs.empty()) return found;
  for (const Node* control_input : node.control_inputs) consider(region_of(*control_input));
  return found;
}

Region* place_enter(Node& enter, Recovered& state) {
  const std::string& frame = enter.attr("frame_name").as_string();
  const auto found = std::ranges::find(state.loops, frame, &Loop::name);
  const LoopSettings settings{.parallel_iterations = enter.attr("parallel_iterations").as_int()};
  Loop* loop = found != state.loops.end()
                   ? *found
                   : state.loops.emplace_back(&Loop::make(innermost_input(enter), settings, frame));
  if (is_capture(enter)) {
    loop->invariants.push_back(&enter);
  } else if (!std::ranges::all_of(enter.consumers, [](const Node* user) { return is_loop_merge(*user); })) {
    loop->is_regular = false;
  }
  return loop;
}

Region* place_merge(Node& merge) {
  if (!is_loop_merge(merge)) {
    Region* common = innermost_input(merge);
    for (const Output x : merge.inputs) {
      while (!is_open_to(common, home_of(x))) common = common->outer();
    }
    return common;
  }
  Loop::Variable variable{.merge = &merge};
  for (const Output x : merge.inputs) (role_of(*x.node()) == Role::kEnter ? variable.enter : variable.next) = x.node();
  Loop& loop = loop_around(merge, region_of(*variable.enter));
  if (merge.inputs.size() == 2 && variable.next != nullptr && role_of(*variable.next) == Role::kNextIteration) {
    loop.variables.push_back(variable);
  } else {
    loop.is_regular = false;
  }
  return &loop;
}

// Makes `node` the `part` of the variable whose `before` it reads.
Loop& attach(Node& node, Node* Loop::Variable::* before, Node* Loop::Variable::* part) {
  Loop& loop = loop_around(node, innermost_input(node));
  const auto found = std::ranges::find(loop.variables, node.inputs[0].node(), before);
  if (found == loop.variables.end() || (part == &Loop::Variable::gate && found->gate != nullptr)) {
    loop.is_regular = false;
  } else {
    (*found).*part = &node;
  }
  return loop;
}

Region* place_switch(Node& gate, Recovered& state) {
  Region* region = innermost_input(gate);
  Output predicate = gate.inputs[1];
  if (predicate.node()->type == "LoopCond") {
    Loop& loop = attach(gate, &Loop::Variable::merge, &Loop::Variable::gate);
    loop.condition = predicate.node();
    loop.condition->context = &loop;
    return &loop;
  }
  while (predicate.node()->type == "Identity") predicate = predicate.node()->inputs[0];
  for (const Choice& choice : state.choices) {
    if (choice.predicate == predicate && choice.branch->outer() == region) return choice.branch;
  }
  return state.choices.emplace_back(Choice{predicate, &Branch::fork(region, gate.inputs[1])}).branch;
}

Region* place_exit(Node& exit) {
  const Loop& loop = attach(exit, &Loop::Variable::gate, &Loop::Variable::exit);
  require(loop.condition != nullptr, "the loop '{}' has no LoopCond, so the graph cannot be differentiated",
          loop.name());
  return loop.outer();
}

Region* place(Node& node, Recovered& state) {
  switch (role_of(node)) {
    case Role::kEnter:
      return place_enter(node, state);
    case Role::kMerge:
      return place_merge(node);
    case Role::kSwitch:
      return place_switch(node, state);
    case Role::kExit:
      return place_exit(node);
    default:
      return innermost_input(node);
  }
}

// The nodes from `first` on, each after its inputs, but for the back edges of loops.
std::vector<Node*> in_dataflow_order(Graph& graph, int first) {
  std::vector<Node*> order;
  std::vector<bool> is_seen(graph.node_count());
  std::vector<std::pair<Node*, size_t>> path;  // Each node, and how many of its inputs were looked at.
  const auto visit = [&](Node& node) {
    if (node.id >= first && !is_seen[node.id]) path.emplace_back(&node, 0);
    is_seen[node.id] = true;
  };
  for (int id = first; id < graph.node_count(); ++id) {
    visit(graph.node(id));
    while (!path.empty()) {
      Node& node = *path.back().first;
      const size_t next = path.back().second++;
      if (next < node.inputs.size()) {
        if (role_of(*node.inputs[next].node()) != Role::kNextIteration) visit(*node.inputs[next].node());
      } else if (next - node.inputs.size() < node.control_inputs.size()) {
        visit(*node.control_inputs[next - node.inputs.size()]);
      } else {
        order.push_back(&node);
        path.pop_back();
      }
    }
  }
  return order;
}

bool lacks_region(Node& node) {
  const Role role = role_of(node);
  if (node.context != nullptr) return false;
  if (role == Role::kExit) return loop_of(region_of(*node.inputs[0].node())) == nullptr;
  return role == Role::kSwitch || role == Role::kEnter;
}

}  // namespace

void recover_regions(Graph& graph) {
  auto& state = graph.extension<Recovered>();
  if (std::any_of(graph.nodes().begin() + state.node_count, graph.nodes().end(), lacks_region)) {
    for (Node* node : in_dataflow_order(graph, state.node_count)) {
      if (node->context == nullptr) node->context = place(*node, state);
    }
  }
  state.node_count = graph.node_count();
}

}  // namespace sessile
