// A program with its cached stages, and the machine that runs them.
#pragma once

#include <chrono>
#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "ops/op_def.h"
#include "plan/stage.h"

namespace sessile {

// What the plans of one session share.
struct Workspace {
  plan::PersistentCells persistent;
  plan::Scratch scratch;
  Tensors results;
  bool is_running = false;
};

class Plan {
 public:
  // Sees each stage before it runs, and each node that runs alone.
  struct Observer {
    std::function<void(const plan::Stage&)> stage;
    std::function<void(const Node&)> node;
  };

  Plan(Graph& graph, List fetches, const Outputs& feeds, Workspace& workspace);

  // Leaves the results in the workspace. A timeout of 0 is none.
  void run(const Tensors& feeds, double timeout_ms);

  // As `run`, but each loop makes a single turn, and the last stage is only planned.
  void rehearse(const Tensors& feeds, const Observer& observer);

 private:
  // A block in progress. The stack of these is all the state of a run.
  struct Position {
    plan::Block* block;
    int step;
  };

  void execute(const Tensors& feeds);
  plan::Stage& stage_at(Position position);
  void run_alone(plan::Step& step);
  void start_loop(plan::Step& step);
  void end_turn();
  void leave_step();
  void collect_results();
  void clear();

  List fetches_;
  Workspace& workspace_;
  plan::Program program_;
  std::vector<Position> positions_;
  std::vector<std::shared_ptr<Resource>> resources_;
  Tensors operands_;
  std::optional<std::chrono::steady_clock::time_point> deadline_;
  const Observer* observer_ = nullptr;
};

}  // namespace sessile
