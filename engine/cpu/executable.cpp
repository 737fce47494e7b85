#include "cpu/executable.h"

#include "cpu/cells.h"
#include "cpu/step.h"

namespace sessile::cpu {
namespace {

class PlainStep final : public Step {
 public:
  using Function = void (*)(const ir::Kernel&, Buffers);

  PlainStep(const ir::Kernel& kernel, Function function) : kernel_(kernel), function_(function) {}
  void run(Buffers buffers) override { function_(kernel_, buffers); }

 private:
  const ir::Kernel& kernel_;
  Function function_;
};

void check(const ir::Kernel& kernel, Buffers buffers) {
  if (*address_of<uint8_t>(kernel.inputs[0], buffers) == 0) return;
  const ir::Access& culprit = kernel.inputs[1];
  const Cell cell = load_cell(address_of(culprit, buffers), element_bytes(culprit.dtype));
  std::get<ir::Check>(kernel.work).raise(number_in(cell, culprit.dtype));
}

std::unique_ptr<Step> prepare(const ir::Kernel& kernel) {
  // In the order of ir::Work.
  constexpr PlainStep::Function kFunctions[] = {nullptr, multiply_matrices, convolve,    pool,
                                                gather,  scatter,           fill_random, check};
  if (std::holds_alternative<ir::Loop>(kernel.work)) return interpreted_loop(kernel);
  return std::make_unique<PlainStep>(kernel, kFunctions[kernel.work.index()]);
}

}  // namespace

struct Executable::Steps : std::vector<std::unique_ptr<Step>> {};

Executable::Executable(std::span<const ir::Kernel> kernels, Mode) : steps_(std::make_unique<Steps>()) {
  for (const ir::Kernel& kernel : kernels) steps_->push_back(prepare(kernel));
}

Executable::~Executable() = default;

void Executable::run(std::span<std::byte* const> buffers) {
  for (const auto& step : *steps_) step->run(buffers);
}

}  // namespace sessile::cpu
