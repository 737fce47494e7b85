// When each cell is read for the last time, so that its memory can go.
#include <algorithm>
#include <unordered_set>

#include "plan/program.h"

namespace sessile::plan {
namespace {

using Cells = std::vector<Cell*>;

void add_predicates(Cells& cells, const Conditions& conditions) {
  for (const Condition& condition : conditions) cells.push_back(condition.predicate);
}

Cells settle(Block& block, const Cells& kept, const Cells& given);

Cells reads_of(Step& step) {
  Cells reads = step.inputs;
  add_predicates(reads, step.conditions);
  for (const Conditions& choice : step.choices) add_predicates(reads, choice);
  if (!step.loop) return reads;

  Cells kept = step.outputs;
  Cells carried_cells;
  add_predicates(kept, step.loop->continues);
  for (const Loop::Carried& carried : step.loop->carried) {
    reads.push_back(carried.first);
    kept.insert(kept.end(), {carried.cell, carried.next});
    carried_cells.push_back(carried.cell);
  }
  const Cells from_outside = settle(step.loop->body, kept, carried_cells);
  reads.insert(reads.end(), from_outside.begin(), from_outside.end());

  // What the body keeps for the next turn, or for those after the loop, is the loop's own output.
  const std::unordered_set<const Cell*> outer(from_outside.begin(), from_outside.end());
  std::erase_if(kept, [&](const Cell* cell) { return outer.contains(cell); });
  step.outputs = kept;
  return reads;
}

// `kept` are read after the block, and `given` are its own though no step writes them. Gives the cells from outside
// that it needs. The recursion is as deep as loops nest.
Cells settle(Block& block, const Cells& kept, const Cells& given) {
  std::unordered_map<Cell*, int> last_reads;  // Counted from the end.
  for (Cell* cell : kept) last_reads[cell] = kKept;
  Block reversed;
  for (auto step = block.rbegin(); step != block.rend(); ++step) {
    const bool is_spare_copy =
        step->kind == Step::Kind::kRead && step->node == nullptr && !last_reads.contains(step->outputs[0]);
    if (is_spare_copy) continue;
    for (Cell* cell : reads_of(*step)) last_reads.try_emplace(cell, static_cast<int>(reversed.size()));
    reversed.push_back(std::move(*step));
  }
  std::ranges::reverse(reversed);
  block = std::move(reversed);

  const int last = static_cast<int>(block.size()) - 1;
  std::unordered_set<const Cell*> own;
  const auto claim = [&](Cell* cell, int written_at) {
    if (cell->kind != Cell::Kind::kTemporary || !own.insert(cell).second) return;
    int last_use = written_at;
    if (const auto read = last_reads.find(cell); read != last_reads.end()) {
      last_use = read->second == kKept ? kKept : last - read->second;
    }
    // A cell that leaves a loop is claimed inside it first, and stays kept there.
    cell->last_use = std::max(cell->last_use, last_use);
    if (last_use != kKept) block[last_use].releases.push_back(cell);
  };
  for (Cell* cell : given) claim(cell, kKept);
  for (int index = 0; index <= last; ++index) {
    for (Cell* cell : block[index].outputs) claim(cell, index);
  }

  Cells from_outside;
  for (const auto& [cell, read] : last_reads) {
    if (!own.contains(cell)) from_outside.push_back(cell);
  }
  return from_outside;
}

}  // namespace

void find_lifetimes(Program& program) {
  Cells kept;
  for (const Source& result : program.results) {
    if (result.cell != nullptr) kept.push_back(result.cell);
    add_predicates(kept, result.conditions);
  }
  settle(program.main, kept, {});
}

}  // namespace sessile::plan
