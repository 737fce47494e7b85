#include "cpu/executable.h"

#include "cpu/cells.h"
#include "cpu/generated_loop.h"

namespace sessile::cpu {
namespace {

void check(const ir::Kernel& kernel, Buffers buffers) {
  if (*address_of<uint8_t>(kernel.inputs[0], buffers) == 0) return;
  const ir::Access& culprit = kernel.inputs[1];
  const Cell cell = load_cell(address_of(culprit, buffers), element_bytes(culprit.dtype));
  std::get<ir::Check>(kernel.work).raise(number_in(cell, culprit.dtype));
}

std::unique_ptr<Step> prepare(const ir::Kernel& kernel, Mode mode) {
  const ir::Work& work = kernel.work;
  if (std::holds_alternative<ir::Loop>(work)) return prepare_loop(kernel, mode);
  if (std::holds_alternative<ir::MatMul>(work)) return prepare_matmul(kernel, mode);
  if (std::holds_alternative<ir::Convolution>(work)) return prepare_convolution(kernel);
  if (std::holds_alternative<ir::Pool>(work)) return std::make_unique<PlainStep>(kernel, pool);
  if (std::holds_alternative<ir::Gather>(work)) return std::make_unique<PlainStep>(kernel, gather);
  if (std::holds_alternative<ir::Scatter>(work)) return std::make_unique<PlainStep>(kernel, scatter);
  return std::make_unique<PlainStep>(kernel, std::holds_alternative<ir::Random>(work) ? fill_random : check);
}

}  // namespace

std::unique_ptr<Step> prepare_loop(const ir::Kernel& kernel, Mode mode) {
  std::unique_ptr<Step> step;
  if (mode == Mode::kGenerated) step = GeneratedLoop::make(kernel, GeneratedLoop::Use::kWhole);
  return step ? std::move(step) : interpreted_loop(kernel);
}

struct Executable::Steps {
  // Whether the last step took the loop.
  bool attach_epilogue(const ir::Kernel& kernel) {
    Epilogue** slot = in_order.empty() ? nullptr : in_order.back()->epilogue_slot();
    auto loop = slot ? GeneratedLoop::make(kernel, GeneratedLoop::Use::kRanges) : nullptr;
    if (!loop) return false;
    *slot = loop.get();
    epilogues.push_back(std::move(loop));
    return true;
  }

  std::vector<std::unique_ptr<Step>> in_order;
  std::vector<std::unique_ptr<Step>> epilogues;
};

Executable::Executable(std::span<const ir::Kernel> kernels, Mode mode) : steps_(std::make_unique<Steps>()) {
  for (const ir::Kernel& kernel : kernels) {
    if (kernel.is_epilogue && mode == Mode::kGenerated && steps_->attach_epilogue(kernel)) continue;
    steps_->in_order.push_back(prepare(kernel, mode));
  }
  Routine::seal();
}

Executable::~Executable() = default;

void Executable::run(std::span<std::byte* const> buffers) {
  for (const auto& step : steps_->in_order) step->run(buffers);
}

}  // namespace sessile::cpu
