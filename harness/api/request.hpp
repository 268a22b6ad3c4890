// How the typed API reaches the adapter. Cases do not include this.
#pragma once

#include <string>

#include "api/trial.hpp"

namespace clcompat {

inline Json perform(const std::string& operation, Json arguments = Json::object()) {
  return trial().perform(operation, std::move(arguments));
}

// Performs an operation that stores an object under `id`.
Object make(const std::string& operation, Json arguments, Json* value = nullptr);

inline void to_json(Json& json, const Object& object) { json = object.id(); }

}  // namespace clcompat
