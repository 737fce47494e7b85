#include "variables/initial_value.h"

#include <utility>
#include <vector>

#include "ops/build.h"
#include "ops/registry.h"

namespace sessile {
namespace {

// The variable whose value a node gives, if it can stand in for it.
Variable* variable_read_by(Node& node) {
  Variable* found = nullptr;
  if (role_of(node) == Role::kVariable && node.output().is_reference()) found = find_variable(node.output());
  if (node.type == "ReadVariableOp" && node.control_inputs.empty() && node.context == nullptr) {
    found = find_variable(node.inputs[0]);
  }
  return found != nullptr && found->def().initial_value ? found : nullptr;
}

// Whether a node must stay as it is: it ends a loop, or needs the variable itself and not its value.
bool is_opaque(const Node& node) {
  if (node.op == nullptr || role_of(node) == Role::kExit) return true;
  if (node.graph->extension<VariableIndex>().guarded.contains(&node)) return true;
  if (role_of(node) == Role::kSwitch) return false;
  for (const ArgSpec& input : node.op->inputs) {
    if (input.is_reference || input.is_assigned) return true;
  }
  return false;
}

class Guard {
 public:
  Output run(Output value) {
    std::vector<Node*> pending{value.node};
    while (!pending.empty()) {
      Node* node = pending.back();
      if (replacements_.try_emplace(node, node).second && expand(*node, pending)) continue;
      pending.pop_back();
      if (expanded_.erase(node) > 0) replacements_[node] = &rebuild(*node);
    }
    return replacements_[value.node]->output(value.index);
  }

 private:
  // Queues what a node depends on, unless it can be settled at once.
  bool expand(Node& node, std::vector<Node*>& pending) {
    if (const Variable* variable = variable_read_by(node)) {
      replacements_[&node] = variable->initialized_value().node;
      return false;
    }
    if (is_opaque(node)) return false;
    expanded_.insert(&node);
    std::vector<Node*> sources = node.control_inputs;
    for (const Output input : node.inputs) sources.push_back(input.node);
    for (Node* source : sources) {
      if (!replacements_.contains(source)) pending.push_back(source);
    }
    return true;
  }

  Node& rebuild(Node& node) {
    Outputs inputs = node.inputs;
    for (Output& input : inputs) input.node = replacements_[input.node];
    std::vector<Node*> control_inputs = node.control_inputs;
    for (Node*& input : control_inputs) input = replacements_[input];
    if (inputs == node.inputs && control_inputs == node.control_inputs) return node;

    Node copy = node;
    copy.name = node.graph->unique_name(node.type);
    copy.inputs = std::move(inputs);
    copy.control_inputs = std::move(control_inputs);
    copy.consumers.clear();
    if (copy.type == "RefSwitch") {
      copy.type = "Switch";
      copy.op = find_op(copy.type);
      for (OutputType& output : copy.output_types) output.is_reference = false;
    }
    return node.graph->insert(std::move(copy));
  }

  std::unordered_map<Node*, Node*> replacements_;
  std::unordered_set<Node*> expanded_;  // Waiting for what they depend on.
};

}  // namespace

Variable* find_variable(Output x) {
  const auto& by_node = x.node->graph->extension<VariableIndex>().by_node;
  const auto found = by_node.find(variable_behind(x));
  return found == by_node.end() ? nullptr : found->second;
}

Output guard_initial_value(Output value) { return Guard().run(value); }

Output Variable::initialized_value() const {
  require(static_cast<bool>(def_.initial_value), "the file that variable '{}' came from has no initial value for it",
          name());
  const InitScope outside;
  const NameScope scope("cond");
  const Colocation beside(&node(), true);

  // The initializer's input is the initial value with its own guard.
  const Outputs& assigned = def_.initializer->inputs;
  const Output initial = assigned.size() == 2 && assigned[0] == handle() ? assigned[1] : def_.initial_value;
  const Output is_ready = is_initialized();
  const Output when_ready = identity(sessile::node("Switch", {is_ready, is_ready}).output(1), "switch_t");
  Output current;
  {
    const ControlDependencies only_if_ready({when_ready.node});
    current = read();
  }
  const Output merged = op("Merge", {{op("Switch", {initial, is_ready}), current}});
  node().graph->extension<VariableIndex>().guarded.insert(merged.node);
  return merged;
}

}  // namespace sessile
