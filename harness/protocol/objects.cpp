#include "protocol/objects.hpp"

#include <map>
#include <string>

namespace clcompat::adapter {
namespace {

// Never destroyed: if a driver calls exit(), releasing objects would enter that driver again.
std::map<Id, std::any>& table() {
  static auto* const objects = new std::map<Id, std::any>;
  return *objects;
}

}  // namespace

std::any& stored(Id id) {
  const auto found = table().find(id);
  if (found == table().end()) throw BadRequest("no object has the id " + std::to_string(id));
  return found->second;
}

void store_any(Id id, std::any object) { table()[id] = std::move(object); }

void forget(Id id) {
  stored(id).reset();
  table().erase(id);
}

void forget_all() {
  while (!table().empty()) forget(table().rbegin()->first);
}

void refuse_kind(Id id) { throw BadRequest("object " + std::to_string(id) + " is of the wrong kind"); }

}  // namespace clcompat::adapter
