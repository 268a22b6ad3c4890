// The fixed list of tests: every case, multiplied by its points, profiles and forms.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/traits.hpp"
#include "session/session.hpp"

namespace clcompat {

// What runs an own check, in the adapter's place.
struct CheckProgram {
  std::vector<std::string> command;
  Environment environment;
  std::string defect;  // why it did not build
};

struct Test {
  std::string group;  // SubBuffers
  std::string name;   // WriteShowsThroughParent/slice
  Traits traits{};
  std::optional<std::string> profile{};
  std::string form{};
  std::optional<std::string> counterpart{};
  std::function<void()> body{};
  const char* file;
  int line;
  std::optional<CheckProgram> program{};

  [[nodiscard]] std::string id() const { return group + "." + name; }
  [[nodiscard]] Json describe() const;
};

void add_test(Test test);
// By suite, and within it by profile, so that few adapters are started.
const std::vector<Test>& all_tests();

}  // namespace clcompat
