#include "api/exercises.hpp"

namespace clcompat {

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
