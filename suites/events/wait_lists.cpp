// Every command takes a wait list and gives an event.
#include <algorithm>
#include <map>
#include <thread>

#include "api/exercises.hpp"

namespace clcompat {
namespace {

// A use with a wait list of its own adds nothing here.
bool is_command(const Exercise& exercise) {
  return exercise.record->at("command") != 0 && !exercise.record->at("requests")[0].contains("wait");
}

bool blocks(const Exercise& exercise) { return is_command(exercise) && exercise.record->value("blocks", false); }

Points<Exercise> commands(bool (*keep)(const Exercise&) = is_command) {
  const std::map<std::string, std::string> released_labels{
      {"write_buffer", "write"},        {"read_buffer", "read"},         {"copy_buffer", "copy"},
      {"fill_buffer", "fill"},          {"map_buffer", "map"},           {"unmap.svm", "svm_unmap"},
      {"svm_copy", "svm_copy.between"}, {"svm_copy.within", "svm_copy"}, {"svm_map", "svm_map.written"},
      {"svm_map.new", "svm_map"}};
  auto points = each_exercise(keep);
  for (auto& [label, exercise, traits] : points) {
    if (released_labels.contains(label)) label = released_labels.at(label);
    if (label != "launch") traits.form_left_out = "default";
    traits.needs.push_back(opencl(exercise.record->value("waits_since", 100)));
  }
  return points;
}

// Before OpenCL 3.0, a migration of shared virtual memory had no type of its own.
bool has_fixed_type(const Exercise& exercise) {
  const auto free_forms = exercise.record->value("forms_of_any_command", Names());
  return std::ranges::count(free_forms, form_of(exercise.operation())) == 0 &&
         (exercise.label != "svm_migrate" || device().version() >= 300);
}

Event finished_write() {
  Event event;
  queue().write(context().empty_buffer(4), noise(4), {}, {.event = &event});
  queue().finish();
  return event;
}

}  // namespace

SWEEP(Events, CommandPassesOnItsWaitList, commands(), rule("wrapper.unchanged")) {
  const std::vector events{finished_write(), finished_write()};
  const auto enqueue = point.ready_to_enqueue();

  const auto seen = observe([&] { enqueue({events}); });
  queue().finish();

  expect_awaited(seen, {events[0].address(), events[1].address()});
}

SWEEP(Events, CommandTakesAnEmptyWaitList, commands(), rule("event.wait-list")) {
  const auto enqueue = point.ready_to_enqueue();

  EXPECT_THAT(TRY(enqueue({std::vector<Event>{}})), Succeeds());
  queue().finish();
}

SWEEP(Events, CommandGivesItsOwnEvent, commands(), rule("event.status")) {
  const auto enqueue = point.ready_to_enqueue();
  Event event;

  enqueue({.event = &event});
  event.wait();
  queue().finish();

  EXPECT_EQ(event.status(), CL_COMPLETE);
  if (has_fixed_type(point)) {
    EXPECT_EQ(event.number(CL_EVENT_COMMAND_TYPE), point.record->value("command", 0U));
  }
}

SWEEP(Events, CommandBalancesItsEvents, commands(), rule("wrapper.balances-references")) {
  const auto with_events = [&] {
    const auto earlier = finished_write();
    const auto enqueue = point.ready_to_enqueue();
    Event event;
    enqueue({{{earlier}}, &event});
    queue().finish();
    // A wrapper may release an event in a thread of its own.
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  };
  with_events();

  expect_no_faults(observe(with_events).reference_faults());
}

SWEEP(Events, BlockingCommandWaits, commands(blocks), rule("wrapper.unchanged")) {
  const auto enqueue = point.ready_to_enqueue();

  const auto seen = observe([&] { enqueue({}); });
  queue().finish();

  expect_blocking(seen);
}

SWEEP(Events, WaitListIsKeptOnOpenCL11, (Points<bool>{{"marker", true}, {"barrier", false}}), rule("wrapper.unchanged"),
      posing_as("opencl-1.1")) {
  const std::vector events{finished_write(), finished_write()};

  // The events are complete, so the layer can answer the old call, which newer drivers have dropped.
  const auto result = TRY_WITH(failing("clEnqueueWaitForEvents", CL_SUCCESS),
                               point ? queue().marker({events}) : queue().barrier({events}));
  queue().finish();

  if (result.failure) skip(Lack::wrapper, "the wrapper takes such a wait list only from OpenCL 1.2");
  expect_awaited(result.calls, {events[0].address(), events[1].address()});
}

CASE(Events, WaitCoversEveryEvent, rule("wrapper.unchanged"), each_form("wait", {"default", "each", "copied_list"})) {
  const std::vector events{finished_write(), finished_write(), finished_write()};

  const auto seen = observe([&] { wait_for(events); });

  expect_awaited(seen, {events[0].address(), events[1].address(), events[2].address()});
}

CASE(Events, WaitForNothingIsRefusedOrDoesNothing, rule("event.wait-empty")) {
  const auto result = TRY(wait_for({}));

  EXPECT_THAT(result, AnyOf(Succeeds(), FailsWith(CL_INVALID_VALUE)));
  expect_that(result.failure || !result.calls.first_failure(), result.symptom("the driver's refusal"));
}

CASE(Events, EventOfAnotherContextIsRefused, rule("event.wait-list"), needs(opencl_1_1)) {
  const auto foreign = new_context().user_event();
  foreign.set_status(CL_COMPLETE);

  EXPECT_THAT(TRY(queue().write(context().empty_buffer(4), noise(4), {}, {{{foreign}}})),
              FailsWith(CL_INVALID_CONTEXT));
}

}  // namespace clcompat
