#include "plan/ordering.h"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "ops/evaluation.h"
#include "ops/registry.h"

namespace sessile::plan {
namespace {

// A unit's node, or the nodes of its loop and of the loops inside that.
std::vector<Node*> nodes_of(const Unit& unit) {
  if (unit.node != nullptr) return {unit.node};
  std::vector<Node*> nodes;
  std::vector<const Frame*> frames{unit.loop};
  while (!frames.empty()) {
    const Frame* frame = frames.back();
    frames.pop_back();
    nodes.insert(nodes.end(), frame->nodes.begin(), frame->nodes.end());
    for (const auto& [name, child] : frame->children) frames.push_back(child);
  }
  return nodes;
}

class Orderer {
 public:
  Orderer(Subgraph& subgraph, Frame& frame) : subgraph_(subgraph) {
    std::map<int, Unit> by_creation;
    for (Node* node : frame.nodes) by_creation[node->id] = {.node = node};
    for (const auto& [name, loop] : frame.children) {
      if (!loop->nodes.empty()) by_creation[loop->nodes[0]->id] = {.loop = loop};
    }
    for (auto& [id, unit] : by_creation) {
      for (const Node* node : nodes_of(unit)) unit_of_[node] = static_cast<int>(units_.size());
      units_.push_back(std::move(unit));
    }
    for (Unit& unit : units_) connect(unit);
  }

  std::vector<Unit> run() {
    const std::vector<int> order = topological_order(edges_);
    if (order.size() < units_.size()) fail(ErrorKind::kInvalidArgument, "a loop depends on its own result");
    times_.resize(units_.size());
    std::vector<std::vector<int>> by_phase;
    for (int number = 0; number < std::ssize(order); ++number) {
      units_[order[number]].number = number;
      see_writes(order[number]);
      const int phase = choose_phase(order[number]);
      if (phase >= std::ssize(by_phase)) by_phase.resize(phase + 1);
      by_phase[phase].push_back(order[number]);
    }
    std::vector<Unit> ordered;
    for (const std::vector<int>& indices : by_phase) {
      for (const int index : indices) ordered.push_back(std::move(units_[index]));
    }
    return ordered;
  }

 private:
  // Kernels run in the even phases, and what must run alone in the odd ones between them.
  struct Times {
    int phase = 0;
    int settled = 0;  // The first phase that can plan on its value.
  };

  void connect(Unit& unit) {
    const int self = static_cast<int>(edges_.size());
    std::vector<int>& edges = edges_.emplace_back();
    for (const Node* node : nodes_of(unit)) {
      for (const VariableUse& use : subgraph_.variable_uses(*node)) unit.uses.push_back(use);
      for (const Node* before : subgraph_.predecessors(*node)) {
        const auto found = unit_of_.find(before);
        if (found != unit_of_.end() && found->second != self) edges.push_back(found->second);
      }
    }
    if (unit.loop == nullptr) return;
    for (const Node* enter : unit.loop->enters) edges.push_back(unit_of_[enter]);
  }

  void see_writes(int index) {
    Unit& unit = units_[index];
    std::vector<SeenWrites> before;
    for (const int other : edges_[index]) before.push_back(units_[other].seen_after);
    unit.seen_before = SeenWrites::union_of(std::move(before));
    unit.seen_after = unit.seen_before;
    for (const VariableUse& use : unit.uses) {
      if (use.is_write) unit.seen_after.add(*use.variable, unit.number);
    }
  }

  int choose_phase(int index) {
    const Unit& unit = units_[index];
    Times& times = times_[index];
    for (const int other : edges_[index]) {
      times.phase = std::max(times.phase, times_[other].phase);
      times.settled = std::max(times.settled, times_[other].settled);
    }
    // A write waits for the earlier uses of its variable, which also spares copies of the old value.
    for (const VariableUse& use : unit.uses) {
      if (use.is_write) times.phase = std::max(times.phase, last_use_[use.variable]);
    }
    const Role role = unit.node != nullptr ? role_of(*unit.node) : Role::kOrdinary;
    if (role == Role::kSwitch && subgraph_.feed_of(unit.node->inputs[1]) < 0) {
      const auto predicate = unit_of_.find(unit.node->inputs[1].node());
      if (predicate != unit_of_.end()) times.phase = std::max(times.phase, times_[predicate->second].settled);
    }
    if (role == Role::kOrdinary) {
      const bool runs_alone = unit.node == nullptr || unit.node->op->def->lower == nullptr || has_strings(*unit.node);
      if (times.phase % 2 != (runs_alone ? 1 : 0)) ++times.phase;
      times.settled = times.phase + (runs_alone ? 1 : 2);
    }
    for (const VariableUse& use : unit.uses) last_use_[use.variable] = std::max(last_use_[use.variable], times.phase);
    return times.phase;
  }

  Subgraph& subgraph_;
  std::vector<Unit> units_;
  std::vector<std::vector<int>> edges_;
  std::vector<Times> times_;
  std::unordered_map<const Node*, int> unit_of_;
  std::unordered_map<const Node*, int> last_use_;  // By variable: the latest phase so far.
};

}  // namespace

struct SeenWrites::Trie {
  int variable = kNone;  // Only a leaf has one.
  int write = kNone;
  Shared halves[2];
};

int SeenWrites::latest(const Node& variable) const {
  const Trie* trie = root_.get();
  for (int bit = 0; trie != nullptr && trie->variable == kNone; ++bit)
    trie = trie->halves[(variable.id >> bit) & 1].get();
  return trie != nullptr && trie->variable == variable.id ? trie->write : kNone;
}

void SeenWrites::add(const Node& variable, int write) {
  root_ = merged(root_, std::make_shared<Trie>(Trie{.variable = variable.id, .write = write}), 0);
}

// In pairs, so that no set which has grown large is walked once for each of the others.
SeenWrites SeenWrites::union_of(std::vector<SeenWrites> all) {
  for (size_t gap = 1; gap < all.size(); gap *= 2) {
    for (size_t i = 0; i + gap < all.size(); i += 2 * gap) all[i].root_ = merged(all[i].root_, all[i + gap].root_, 0);
  }
  return all.empty() ? SeenWrites() : all[0];
}

// The recursion is as deep as an id has bits.
SeenWrites::Shared SeenWrites::merged(const Shared& a, const Shared& b, int bit) {
  if (!a || !b || a == b) return a ? a : b;
  if (a->variable != kNone && a->variable == b->variable) return a->write >= b->write ? a : b;
  Trie both;
  for (const int side : {0, 1}) {
    const auto half = [&](const Shared& trie) {
      if (trie->variable == kNone) return trie->halves[side];
      return ((trie->variable >> bit) & 1) == side ? trie : nullptr;
    };
    both.halves[side] = merged(half(a), half(b), bit + 1);
  }
  if (std::ranges::equal(both.halves, a->halves)) return a;
  return std::ranges::equal(both.halves, b->halves) ? b : std::make_shared<Trie>(std::move(both));
}

std::vector<Unit> order_units(Subgraph& subgraph, Frame& frame) { return Orderer(subgraph, frame).run(); }

}  // namespace sessile::plan
