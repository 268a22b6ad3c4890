// The uses of spec/operations.toml, so that a new operation is explored without a move of its own.
#include "api/exercises.hpp"
#include "api/failing_calls.hpp"
#include "api/scene.hpp"
#include "api/trial.hpp"
#include "explore/twin.hpp"
#include "explore/world.hpp"

namespace clcompat::explore {
namespace {

bool builds(const Exercise& exercise) { return exercise.record->value("builds", false); }

const Exercise& choose(World& world, bool slow) {
  std::vector<const Exercise*> possible;
  for (const auto& each : all_exercises()) {
    const bool can = device().version() >= each.since && (!each.feature || each.feature->met_by(device()));
    if (can && builds(each) == slow) possible.push_back(&each);
  }
  const auto& exercise = *world.dice.among(possible);
  trial().forms[exercise.operation()] = world.dice.among(exercise.forms);
  return exercise;
}

// Its memory starts with whatever the driver left there, so only statuses and calls are compared.
Attempt use(const Exercise& exercise) {
  twin.compares_data = false;
  return exercise.run_cleanly();
}

void use_as_command(World& world) {
  const auto& exercise = choose(world, false);
  if (exercise.record->at("command") == 0 || device().version() < exercise.record->value("waits_since", 100)) return;
  twin.compares_data = false;
  auto command = world.command();
  Event event;
  command.event = &event;
  const auto enqueue = exercise.ready_to_enqueue();
  enqueue(command);
  queue().finish();
  if (form_of(exercise.operation()) == "default") event.info(CL_EVENT_COMMAND_TYPE);
}

void fail_one_call(World& world, const Exercise& exercise) {
  use(exercise);  // fills the wrapper's caches
  const auto clean = use(exercise);
  const auto injections = each_call_failing(clean.calls);
  if (injections.empty()) return;
  const auto injection = world.dice.among(injections);
  world.settle();
  queue();
  const auto usual = observe([&] { use(exercise); }).reference_faults();

  const auto result = exercise.run({injection});

  if (const auto symptom = symptom_of_mishandling(result, clean))
    fail_with(*symptom, "It " + testing::PrintToString(result));
  expect_no_faults(exercise.reference_faults_with(injection, usual));
  world.settle(false);
  use(exercise);
}

}  // namespace

Moves recorded_moves() {
  Moves moves{{use_as_command}, {use_as_command}};
  for (const bool slow : {false, false, true}) {
    moves.push_back({[=](World& world) { use(choose(world, slow)); }, {}, slow});
    moves.push_back({[=](World& world) { fail_one_call(world, choose(world, slow)); }, {}, slow, true});
  }
  return moves;
}

}  // namespace clcompat::explore
