// Following steps with known shapes: folding what is constant, and lowering the rest.
#include <algorithm>

#include "ops/build.h"
#include "ops/evaluation.h"
#include "ops/registry.h"
#include "plan/tracer.h"

namespace sessile::plan {
namespace {

// Folding is for shapes, scalars and tables. Anything larger is quicker in a kernel, and need not be kept.
constexpr int64_t kLargestFolded = 4096;

// Nor does it pay to spell out what a kernel would broadcast. But an op that runs alone would split the stage.
constexpr int64_t kLargestBroadcast = 64;
constexpr int64_t kLargestFoldedAlone = 1 << 16;

class StepLowering : public Lowering {
 public:
  StepLowering(const Step& step, Tracer& tracer, PersistentCells& persistent, bool may_demand)
      : Lowering(*step.node), step_(step), tracer_(tracer), persistent_(persistent), may_demand_(may_demand) {}

  void run() {
    const OpDef& def = *node().op->def;
    if (def.shape != nullptr) shapes_ = def.shape(*this);
    shapes_.resize(output_count());
    const Arrays outputs = def.lower(*this);
    if (outputs.size() < step_.outputs.size()) fail(ErrorKind::kInternal, "its lowering gives too few outputs");
    for (int i = 0; i < std::ssize(step_.outputs); ++i) {
      if (outputs[i].dtype() != output_dtype(i) || !shapes_[i].is_compatible(outputs[i].dims())) {
        fail(ErrorKind::kInternal, "its lowering gives {} {}, not {} {}", outputs[i].dtype(), outputs[i].dims(),
             output_dtype(i), shapes_[i]);
      }
      tracer_.write(*step_.outputs[i], outputs[i], nullptr);
    }
    for (const auto& [cell, value] : assigned_) tracer_.write(*cell, value, &node());
  }

  bool has_demanded() const { return has_demanded_; }

  int input_count() const override { return static_cast<int>(step_.inputs.size()); }
  DType dtype(int input) const override {
    return is_initialized(input) ? peek(input).dtype() : value_dtype(node().inputs[input]);
  }
  Shape shape(int input) const override {
    return is_initialized(input) ? peek(input).dims() : value_shape(node().inputs[input]);
  }
  bool is_initialized(int input) const override { return static_cast<bool>(peek(input)); }
  ir::Dataflow& flow() override { return tracer_.flow(); }
  const Dims& output_dims(int index) const override { return shapes_[index].dims(); }

  // A stage that depends on a value is planned again for each new one, so it holds just this step.
  Tensor value(int index) override {
    if (Tensor known = input(index).known()) return known;
    if (!may_demand_) throw NeedsValue();
    has_demanded_ = true;
    return tracer_.demand(*step_.inputs[index]);
  }

  Array input(int index) override {
    if (!is_initialized(index)) refuse_uninitialized(*step_.inputs[index]);
    return peek(index);
  }

  void assign(int input, Array value) override { assigned_.emplace_back(step_.inputs[input], value); }

  Array state(Tensor (*initial)(const Node&)) override {
    state_ = &state_of(node(), initial, persistent_);
    return tracer_.read(*state_);
  }
  void set_state(Array value) override { assigned_.emplace_back(state_, value); }

 private:
  Array peek(int input) const { return tracer_.read(*step_.inputs[input]); }

  const Step& step_;
  Tracer& tracer_;
  PersistentCells& persistent_;
  bool may_demand_;
  bool has_demanded_ = false;
  Shapes shapes_;
  std::vector<std::pair<Cell*, Array>> assigned_;
  Cell* state_ = nullptr;
};

class Specializer {
 public:
  explicit Specializer(PersistentCells& persistent) : persistent_(persistent) {}

  std::shared_ptr<Stage> run(const Block& block, int begin) {
    int end = begin;
    Outcome outcome = Outcome::kTaken;
    while (end < std::ssize(block) && outcome == Outcome::kTaken) {
      outcome = attempt(block[end]);
      if (outcome == Outcome::kTaken || outcome == Outcome::kTakenLast) ++end;
    }
    std::shared_ptr<Stage> stage = tracer_.finish(block, begin, end);
    stage->next_runs_alone = outcome == Outcome::kRunsAlone;
    return stage;
  }

 private:
  enum class Outcome : uint8_t { kTaken, kTakenLast, kLeft, kRunsAlone };

  Outcome attempt(const Step& step) {
    std::vector<int>& checks = tracer_.flow().checks;
    const size_t check_count = checks.size();
    try {
      if (!tracer_.hold(step.conditions)) return Outcome::kTaken;
      tracer_.flow().origin = step.node != nullptr ? step.node->id : -1;
      const Outcome outcome = take(step);
      is_first_ = false;
      return outcome;
    } catch (const NeedsValue&) {
      checks.resize(check_count);
      return Outcome::kLeft;
    } catch (Error& error) {
      if (step.node == nullptr) throw;
      blame_run(*step.node, std::move(error));
    }
  }

  Outcome take(const Step& step) {
    switch (step.kind) {
      case Step::Kind::kRead:
        pass_on(*step.inputs[0], step);
        return Outcome::kTaken;
      case Step::Kind::kMerge:
        merge(step);
        return Outcome::kTaken;
      case Step::Kind::kLoop:
        return Outcome::kRunsAlone;
      case Step::Kind::kOp:
        break;
    }
    if (fold(step)) return Outcome::kTaken;
    if (step.node->op->def->lower == nullptr || has_strings(*step.node)) return Outcome::kRunsAlone;
    StepLowering lowering(step, tracer_, persistent_, is_first_);
    lowering.run();
    return lowering.has_demanded() ? Outcome::kTakenLast : Outcome::kTaken;
  }

  void pass_on(Cell& input, const Step& step) {
    const Array value = tracer_.read(input);
    if (value.id() < 0 && step.node != nullptr) refuse_uninitialized(input);
    tracer_.write(*step.outputs[0], value, nullptr);
  }

  void merge(const Step& step) {
    int chosen = 0;
    while (chosen < std::ssize(step.choices) && !tracer_.hold(step.choices[chosen])) ++chosen;
    const bool exists = chosen < std::ssize(step.choices);
    if (exists) pass_on(*step.inputs[chosen], step);
    write_constant(*step.outputs[1], Tensor::scalar(kInt32, chosen));
    write_constant(*step.outputs[2], Tensor::scalar(kBool, exists ? 1 : 0));
  }

  bool fold(const Step& step) {
    const Node& node = *step.node;
    if (!is_pure(node) || !std::ranges::all_of(step.inputs, [&](Cell* cell) { return tracer_.is_known(*cell); }))
      return false;
    const bool runs_alone = node.op->def->lower == nullptr;
    int64_t largest_result = runs_alone ? kLargestFoldedAlone : kLargestBroadcast;
    Tensors inputs;
    for (Cell* cell : step.inputs) {
      inputs.push_back(tracer_.demand(*cell));
      if (inputs.back().size() > (runs_alone ? kLargestFoldedAlone : kLargestFolded)) return false;
      largest_result = std::max(largest_result, inputs.back().size());
    }
    Evaluation evaluation(node, inputs);
    if (node.op->def->shape != nullptr) {
      for (const Shape& shape : node.op->def->shape(evaluation)) {
        if (shape.size() > largest_result) return false;
      }
    }
    const Tensors outputs = evaluation.run();
    for (size_t i = 0; i < step.outputs.size(); ++i) write_constant(*step.outputs[i], outputs[i]);
    return true;
  }

  void write_constant(Cell& cell, const Tensor& value) {
    tracer_.write(cell, ir::constant(tracer_.flow(), value), nullptr);
  }

  Tracer tracer_;
  PersistentCells& persistent_;
  bool is_first_ = true;
};

}  // namespace

std::shared_ptr<Stage> specialize(const Block& block, int begin, PersistentCells& persistent) {
  return Specializer(persistent).run(block, begin);
}

}  // namespace sessile::plan
