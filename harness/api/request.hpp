// How the typed API reaches the adapter. Cases do not include this.
#pragma once

#include <string>
#include <vector>

#include "api/trial.hpp"

namespace clcompat {

inline Json perform(const std::string& operation, Json arguments = Json::object()) {
  return trial().perform(operation, std::move(arguments));
}

struct Made {
  Object object;
  Json value;
};

// Performs an operation that stores an object under `id`.
Made make(const std::string& operation, Json arguments);

template <class Objects>
Json ids_of(const Objects& objects) {
  auto ids = Json::array();
  for (const auto& object : objects) ids.push_back(object.id());
  return ids;
}

}  // namespace clcompat
