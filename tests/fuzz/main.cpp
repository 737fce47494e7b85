// libFuzzer's entry points. The first argument is the folder of a corpus, which is named after its target.
#include <cstdint>
#include <filesystem>
#include <fstream>

#include "import_target.h"
#include "parser_targets.h"

namespace {

const sessile::formats::FuzzTarget* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  const std::filesystem::path given = *count > 1 ? (*arguments)[1] : "";
  const bool is_corpus = std::filesystem::is_directory(given);
  for (const auto& target : sessile::formats::FUZZ_TARGETS) {
    if (target.name == (is_corpus ? given : given.parent_path()).filename().string()) chosen = &target;
  }
  sessile::formats::insist(chosen != nullptr, "the first argument is a target's folder, or a file in one");
  if (is_corpus) std::ofstream(given / "sample", std::ios::binary) << chosen->sample();
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  chosen->accepts({reinterpret_cast<const char*>(data), size});
  return 0;
}
