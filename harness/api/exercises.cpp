#include "api/exercises.hpp"

#include <algorithm>

#include "api/scene.hpp"
#include "api/trial.hpp"

namespace clcompat {
namespace {

std::function<void(const Command&)> prepared(const Json& use) {
  const auto scene = std::make_shared<Scene>();
  scene->set_up(use["requests"]);
  return [scene, &requests = use["requests"]](const Command& command) {
    Scene results;
    for (const auto& request : requests)
      scene->carry_out(request, results, &request == &requests[0] ? command : Command{});
  };
}

Exercise exercise_of(const Json& use) {
  const auto feature = use.contains("needs") ? std::optional(need_called(use["needs"])) : std::nullopt;
  const auto prepare = [&use]() -> Action { return [enqueue = prepared(use)] { enqueue({}); }; };
  return {use["label"], use["forms"], use.value("since", 100), feature, prepare, &use};
}

}  // namespace

const std::vector<Exercise>& all_exercises() {
  static const auto exercises = [] {
    std::vector<Exercise> all;
    for (const auto& use : operation_record()["uses"]) all.push_back(exercise_of(use));
    return all;
  }();
  return exercises;
}

std::function<void(const Command&)> Exercise::ready_to_enqueue() const {
  std::function<void(const Command&)> enqueue;
  with_form(operation(), "default", [&] { enqueue = prepared(*record); });
  return enqueue;
}

Action Exercise::ready() const {
  Action action;
  with_form(operation(), "default", [&] { action = prepare(); });
  return action;
}

Attempt Exercise::run(const std::vector<Injection>& injections) const {
  const auto own_queue = queue();
  const auto action = ready();
  auto result = injections.empty() ? attempt(action) : attempt_with(injections, action);
  own_queue.finish();
  return result;
}

Attempt Exercise::run_cleanly() const {
  const auto own_queue = queue();
  const auto action = ready();
  auto result = attempt(action);
  if (result.failure) throw Failure(*result.failure);
  own_queue.finish();
  return result;
}

void Exercise::warm_up() const {
  if (!trial().session()->is_control()) run_cleanly();
}

std::vector<Symptom> Exercise::reference_faults_with(const Injection& injection,
                                                     const std::vector<Symptom>& usual) const {
  const auto unusual = [&] {
    auto faults = observe([&] { run({injection}); }).reference_faults();
    std::erase_if(faults, [&](const Symptom& fault) {
      return std::ranges::any_of(
          usual, [&](const Symptom& other) { return other.kind == fault.kind && other.subject == fault.subject; });
    });
    return faults;
  };
  // A cache may lose or gain an object once.
  return unusual().empty() ? std::vector<Symptom>() : unusual();
}

Points<Exercise> each_exercise(const std::function<bool(const Exercise&)>& keep) {
  Points<Exercise> points;
  for (const auto& exercise : all_exercises()) {
    if (keep && !keep(exercise)) continue;
    auto traits = combine({each_form(exercise.operation(), exercise.forms), needs(opencl(exercise.since))});
    if (exercise.feature) traits.needs.push_back(*exercise.feature);
    points.push_back({exercise.label, exercise, traits});
  }
  return points;
}

}  // namespace clcompat
