// The functions that the module imports from the face. wasm/src/boundary/imports.ts implements them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace sessile::wasm {

// The attachment that holds the words of a message.
inline constexpr int kWords = -1;

extern "C" {

// Copies an attachment of the message that is being read, and gives its size in bytes. Text arrives as UTF-8.
size_t face_copy(int attachment, void* target, size_t capacity);

// Gives the id under which the face holds an attachment, until `face_release`.
int face_hold(int attachment);
void face_release(int id);

// Hands over the outcome of the call in progress.
void face_finish(const double* words);

// Asks for a service, and gives the number of words in the reply.
size_t face_ask(const double* words);

// See cpu::Dispatch.
bool face_dispatch(uint32_t chunks);
}

}  // namespace sessile::wasm
