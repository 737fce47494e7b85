#include "cpu/evaluate.h"

#include "cpu/executable.h"
#include "ir/schedule.h"

namespace sessile::cpu {

Tensors evaluate(ir::Dataflow& flow, const ir::Arrays& arrays) {
  using Kind = ir::Buffer::Kind;
  std::vector<ir::Request> requests;
  for (const ir::Array array : arrays) requests.push_back({.value = array});
  const ir::Schedule schedule = ir::schedule(flow, requests);

  const Tensor scratch = Tensor::uninitialized(kUint8, {schedule.scratch_bytes});
  Tensors tensors;
  std::vector<std::byte*> addresses;
  for (const ir::Buffer& buffer : schedule.buffers) {
    tensors.push_back(buffer.kind == Kind::kOutput ? Tensor::uninitialized(buffer.dtype, buffer.dims)
                                                   : buffer.constant);
    addresses.push_back(buffer.kind == Kind::kScratch ? scratch.bytes() + buffer.offset : tensors.back().bytes());
  }
  if (!schedule.kernels.empty()) Executable(schedule.kernels, Mode::kInterpreted).run(addresses);

  Tensors results;
  for (size_t i = 0; i < arrays.size(); ++i) results.push_back(tensors[schedule.results[i]].reshaped(arrays[i].dims()));
  return results;
}

}  // namespace sessile::cpu
