// What wasm/src/threads needs of the engine.
#include "cpu/threads.h"

#include <emscripten/bind.h>

#include <cstddef>

#include "cpu/emit/routine.h"
#include "imports.h"

extern "C" void _emscripten_stack_restore(uintptr_t pointer);

namespace sessile::wasm {
namespace {

// Kernels do not recurse.
struct alignas(16) Stack {
  std::byte bytes[64 << 10];
};

// Gives its top. It lasts as long as the engine.
uintptr_t new_stack() { return reinterpret_cast<uintptr_t>(new Stack + 1); }

void use_threads(int count) { cpu::use_threads(count, face_dispatch); }

}  // namespace

// A worker finds functions by their slots in the table, since a release build renames the exports.
EMSCRIPTEN_BINDINGS(threads) {
  emscripten::constant("runChunkSlot", reinterpret_cast<uintptr_t>(&cpu::run_chunk));
  emscripten::constant("setStackSlot", reinterpret_cast<uintptr_t>(&_emscripten_stack_restore));
  emscripten::function("newStack", &new_stack);
  emscripten::function("useThreads", &use_threads);
  emscripten::function("hasRelaxedSimd", &cpu::has_relaxed_simd);
}

}  // namespace sessile::wasm
