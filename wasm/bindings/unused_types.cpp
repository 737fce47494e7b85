// Embind registers every built-in type, each through a JavaScript function that is then part of the download. The entry
// points take and give only numbers, so these definitions take the place of the functions for the other types.
#include <emscripten/bind.h>

namespace emscripten::internal {

void _embind_register_bigint(TYPEID, const char*, size_t, int64_t, uint64_t) {}
void _embind_register_std_string(TYPEID, const char*) {}
void _embind_register_std_wstring(TYPEID, size_t, const char*) {}
void _embind_register_emval(TYPEID) {}
void _embind_register_memory_view(TYPEID, unsigned, const char*) {}

}  // namespace emscripten::internal
