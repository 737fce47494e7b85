#include "imports.h"

#include <emscripten/em_js.h>

namespace sessile::wasm {

// clang-format off
EM_JS(size_t, face_copy, (int attachment, void* target, size_t capacity), {
  return Module['face'].copy(attachment, target >>> 0, capacity >>> 0);
});
EM_JS(int, face_hold, (int attachment), { return Module['face'].hold(attachment); });
EM_JS(void, face_release, (int id), { Module['face'].release(id); });
EM_JS(void, face_finish, (const double* words), { Module['face'].finish(words >>> 0); });
EM_JS(size_t, face_ask, (const double* words), { return Module['face'].ask(words >>> 0); });
EM_JS(bool, face_dispatch, (uint32_t chunks), { return Module['face'].dispatch(chunks); });
// clang-format on

}  // namespace sessile::wasm
