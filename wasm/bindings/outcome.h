// How an entry point ends. No exception may reach JavaScript: it would lose its message and leak the wasm stack.
#pragma once

#include <cstdint>

namespace sessile::wasm {

// The first word of the message that ends a call.
enum class Outcome : uint8_t { kReturned, kFailed, kRan };

// From inside a catch block: hands the exception to the face as the call's outcome.
void finish_with_error();

}  // namespace sessile::wasm
