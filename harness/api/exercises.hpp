// One small, valid use of each operation, for the sweeps that go over every operation and form.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/case.hpp"

namespace clcompat {

struct Exercise {
  std::string label;  // the operation's name, then "." and a word if it has several exercises
  Names forms;
  int since;                    // the first OpenCL version in which it can be done
  std::optional<Need> feature;  // an optional feature that it uses
  // Makes the objects that the operation needs, and returns the operation. Dropping that releases them.
  std::function<Action()> prepare;

  [[nodiscard]] std::string operation() const { return label.substr(0, label.find('.')); }
  // Prepares in the default forms, whatever the case's own is.
  [[nodiscard]] Action ready() const;
  // Prepares, attempts with the injections in force, waits for the queue, and releases everything.
  Attempt run(const std::vector<Injection>& injections = {}) const;
  // The same, and fails the case if the operation does.
  Attempt run_cleanly() const;
};

const std::vector<Exercise>& all_exercises();

// A point for each exercise that `keep` accepts, run in each of its forms on devices that can do it.
Points<Exercise> each_exercise(const std::function<bool(const Exercise&)>& keep = {});

}  // namespace clcompat
