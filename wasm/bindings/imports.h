// The functions that the module imports from the face. wasm/src/boundary/imports.ts implements them.
#pragma once

#include <emscripten/em_macros.h>

#include <cstddef>
#include <cstdint>

namespace sessile::wasm {

// The attachment that holds the words of a message.
inline constexpr int kWords = -1;

extern "C" {

// Copies an attachment of the message that is being read, and gives its size in bytes. Text arrives as UTF-8.
EM_IMPORT(face_copy) size_t face_copy(int attachment, void* target, size_t capacity);

// Gives the id under which the face holds an attachment, until `face_release`.
EM_IMPORT(face_hold) int face_hold(int attachment);
EM_IMPORT(face_release) void face_release(int id);

// Hands over the outcome of the call in progress.
EM_IMPORT(face_finish) void face_finish(const double* words);

// Asks for a service, and gives the number of words in the reply.
EM_IMPORT(face_ask) size_t face_ask(const double* words);

// See cpu::Dispatch.
EM_IMPORT(face_dispatch) bool face_dispatch(uint32_t chunks);
}

}  // namespace sessile::wasm
