// Runs this folder's tests in WebAssembly. See harness.h.
#ifdef __EMSCRIPTEN__
#include <cstdio>

#include "harness.h"

namespace {

auto& tests() {
  static std::vector<std::pair<const char*, void (*)()>> all;
  return all;
}

}  // namespace

bool add_test(const char* name, void (*test)()) {
  tests().emplace_back(name, test);
  return true;
}

int main() {
  size_t passed = 0;
  for (const auto& [name, test] : tests()) {
    try {
      test();
      ++passed;
    } catch (const std::runtime_error& failure) {
      std::printf("%s failed: %s\n", name, failure.what());
    }
  }
  std::printf("%zu of %zu tests of the kernels passed in WebAssembly\n", passed, tests().size());
  return passed == tests().size() ? 0 : 1;
}
#endif
