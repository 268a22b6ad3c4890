// The valid uses of spec/operations.toml, for the sweeps that go over every operation and form.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "api/case.hpp"

namespace clcompat {

struct Exercise {
  std::string label;  // the operation's name, then "." and a word if it has several uses
  Names forms;
  int since;                    // the first OpenCL version in which it can be done
  std::optional<Need> feature;  // an optional feature that it uses
  // Makes the objects that the operation needs, and returns the operation. Dropping that releases them.
  std::function<Action()> prepare;
  const Json* record = nullptr;  // the use's keys over its operation's

  [[nodiscard]] std::string operation() const { return label.substr(0, label.find('.')); }
  // Prepares in the default forms, whatever the case's own is.
  [[nodiscard]] Action ready() const;
  // The same for a command, which then takes a wait list and gives its event.
  [[nodiscard]] std::function<void(const Command&)> ready_to_enqueue() const;
  // Prepares, attempts with the injections in force, waits for the queue, and releases everything.
  Attempt run(const std::vector<Injection>& injections = {}) const;
  // The same, and fails the case if the operation does.
  Attempt run_cleanly() const;
  // Fills the wrapper's caches with a run. The control has none.
  void warm_up() const;
  // The leaks and the like that the injection brings about every time, beyond the `usual` ones.
  std::vector<Symptom> reference_faults_with(const Injection& injection, const std::vector<Symptom>& usual) const;
};

const std::vector<Exercise>& all_exercises();

// A point for each exercise that `keep` accepts, run in each of its forms on devices that can do it.
Points<Exercise> each_exercise(const std::function<bool(const Exercise&)>& keep = {});

}  // namespace clcompat
