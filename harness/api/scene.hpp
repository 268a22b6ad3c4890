// Carries out requests of spec/operations.toml, in which "$name" stands for an object or a value.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "api/objects.hpp"

namespace clcompat {

// Its `uses`, `samples` and `operations`, as spec/generate.py writes them.
const Json& operation_record();

class Scene {
 public:
  Scene() = default;
  Scene(const Scene&) = delete;
  Scene& operator=(const Scene&) = delete;
  // Releases the last made first.
  ~Scene();

  // Makes each sample that the requests name.
  void set_up(const Json& requests);
  // Returns the value. The objects that it makes belong to `owner`.
  Json carry_out(const Json& request, Scene& owner, const Command& command = {});

  // One request in JSON, with its form, as `clcompat explore` writes it into a case.
  Json run(const std::string& request);

 private:
  Json resolved(const Json& value, const Scene& owner) const;
  Json bound(const std::string& name, const Scene& owner) const;

  std::map<std::string, Json> names_;
  std::vector<Object> objects_;
};

}  // namespace clcompat
