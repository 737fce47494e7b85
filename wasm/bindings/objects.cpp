#include "objects.h"

#include <memory>
#include <unordered_map>
#include <utility>

namespace sessile::wasm {
namespace {

std::unordered_map<const Object*, std::shared_ptr<Object>> lent;
Retention* innermost = nullptr;

long holders_of(const Object& object) { return object.weak_from_this().use_count(); }

}  // namespace

uintptr_t lend_object(Object& object) {
  if (!is_lent(&object)) lent.emplace(&object, object.shared_from_this());
  return reinterpret_cast<uintptr_t>(&object);
}

bool is_lent(const Object* object) { return lent.contains(object); }

void release_object(uintptr_t address) {
  Object* object = reinterpret_cast<Object*>(address);
  object->close();
  // Its destructor may lend other objects, so it runs after the table has let go.
  const auto entry = lent.extract(object);
}

Retention::Retention() : outer_(std::exchange(innermost, this)) {}

Retention::~Retention() { innermost = outer_; }

void Retention::watch(Object& object) {
  if (innermost != nullptr) innermost->watched_.push_back({&object, holders_of(object)});
}

List Retention::retained() const {
  List objects;
  for (const Watched& watched : watched_) {
    if (holders_of(*watched.object) > watched.holders) objects.emplace_back(watched.object);
  }
  return objects;
}

}  // namespace sessile::wasm
