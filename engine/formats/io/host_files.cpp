#include "formats/io/host_files.h"

#include "graph/graph.h"

namespace sessile::formats {
namespace {

// The function of wasm/src/files.ts.
Value& file_access() {
  static Value function;
  return function;
}

Value set_file_access(Args& a) {
  file_access() = a["access"];
  add_root(file_access());
  return {};
}

constexpr ApiDef kApi[] = {
    {"type Files = Map<string, Uint8Array>"},
    {"internal setFileAccess(access: unknown): void", "", set_file_access},
};
const ApiTable kPublished(kApi);

}  // namespace

Value HostFiles::ask(const char* action, const std::string& path, const Value& first, const Value& second) const {
  return file_access().call({map_, action, path, first, second});
}

int64_t HostFiles::size(const std::string& path) { return ask("size", path).as_int(); }

std::vector<std::string> HostFiles::list(const std::string& folder) {
  std::vector<std::string> names;
  for (const Value& name : ask("list", folder).items()) names.push_back(name.as_string());
  return names;
}

std::string HostFiles::read(const std::string& path, int64_t offset, int64_t count) {
  return std::string(ask("read", path, offset, count).as_bytes());
}

void HostFiles::append(const std::string& path, std::string_view bytes) {
  do {
    const std::string_view block = bytes.substr(0, kBlockBytes);
    ask("append", path, Value::bytes(std::string(block)));
    bytes.remove_prefix(block.size());
  } while (!bytes.empty());
}

void HostFiles::flush(const std::string& path) { ask("flush", path); }

void HostFiles::rename(const std::string& from, const std::string& to) { ask("rename", from, to); }

void HostFiles::remove(const std::string& path) { ask("remove", path); }

std::string HostFiles::locate(const std::string& path) { return ask("locate", path).as_string(); }

}  // namespace sessile::formats
