// Every command takes a wait list and gives an event.
#include <algorithm>
#include <thread>

#include "api/case.hpp"

namespace clcompat {
namespace {

using Enqueue = std::function<void(const Command&)>;

constexpr Rect two_rows{.region = {16, 2, 1}};
constexpr Pixels all_pixels{.region = {4, 4, 1}};

struct Commanded {
  std::function<Enqueue()> prepare;
  cl_command_type type;
};

template <class Make, class Use>
Commanded command_on(cl_command_type type, Make make, Use use) {
  return {[=]() -> Enqueue { return [use, made = make()](const Command& command) { use(made, command); }; }, type};
}

Points<Commanded> commands() {
  const auto buffer = [] { return context().buffer(noise(64)); };
  const auto image = [] { return context().image({{4, 4}}, noise(64)); };
  const auto memory = [] { return context().svm_alloc(128); };
  const auto mapped = [=] {
    const auto made = buffer();
    return std::pair(made, queue().map(made, CL_MAP_READ));
  };
  const auto svm_mapped = [=] {
    const auto made = memory();
    return std::pair(made, queue().svm_map(made, CL_MAP_READ, 0, 64));
  };
  const auto launchable = [=] { return std::pair(kernel("basics", "touch"), buffer()); };
  const auto launch = [](auto& both, auto& command) {
    queue().launch(both.first, {both.second}, {{1}, {{1}}}, command);
  };
  const auto unmap = [](auto& both, auto& command) { queue().unmap(both.second, command); };
  const auto nothing = [] { return 0; };
  const auto from_1_1 = needs(opencl_1_1);
  const auto from_1_2 = needs(opencl_1_2);
  return {
      {"write",
       command_on(CL_COMMAND_WRITE_BUFFER, buffer, [](auto& b, auto& c) { queue().write(b, noise(64), {}, c); })},
      {"read", command_on(CL_COMMAND_READ_BUFFER, buffer, [](auto& b, auto& c) { queue().read(b, {}, c); })},
      {"copy", command_on(CL_COMMAND_COPY_BUFFER, buffer,
                          [](auto& b, auto& c) {
                            queue().copy(b, b, {0, 32, 32}, c);
                          })},
      {"fill", command_on(CL_COMMAND_FILL_BUFFER, buffer, [](auto& b, auto& c) { queue().fill(b, noise(4), {}, c); }),
       from_1_2},
      {"write_rect",
       command_on(CL_COMMAND_WRITE_BUFFER_RECT, buffer,
                  [](auto& b, auto& c) { queue().write_rect(b, noise(64), two_rows, c); }),
       from_1_1},
      {"read_rect",
       command_on(CL_COMMAND_READ_BUFFER_RECT, buffer,
                  [](auto& b, auto& c) { queue().read_rect(b, noise(64), two_rows, c); }),
       from_1_1},
      {"copy_rect",
       command_on(CL_COMMAND_COPY_BUFFER_RECT, buffer,
                  [=](auto& b, auto& c) { queue().copy_rect(b, buffer(), two_rows, c); }),
       from_1_1},
      {"map", command_on(CL_COMMAND_MAP_BUFFER, buffer,
                         [](auto& b, auto& c) { queue().unmap(queue().map(b, CL_MAP_READ, {}, c)); })},
      {"unmap", command_on(CL_COMMAND_UNMAP_MEM_OBJECT, mapped, unmap)},
      {"migrate",
       command_on(CL_COMMAND_MIGRATE_MEM_OBJECTS, buffer, [](auto& b, auto& c) { queue().migrate({b}, 0, c); }),
       from_1_2},
      {"launch", command_on(CL_COMMAND_NDRANGE_KERNEL, launchable, launch),
       each_form("launch", {"default", "functor", "in_groups", "one_dimension"})},
      {"marker", command_on(CL_COMMAND_MARKER, nothing, [](auto&, auto& c) { queue().marker(c); }), from_1_2},
      {"barrier", command_on(CL_COMMAND_BARRIER, nothing, [](auto&, auto& c) { queue().barrier(c); }), from_1_2},
      {"write_image",
       command_on(CL_COMMAND_WRITE_IMAGE, image,
                  [](auto& i, auto& c) { queue().write_image(i, noise(64), all_pixels, c); }),
       needs(images)},
      {"read_image",
       command_on(CL_COMMAND_READ_IMAGE, image,
                  [](auto& i, auto& c) { queue().read_image(i, noise(64), all_pixels, c); }),
       needs(images)},
      {"copy_image",
       command_on(CL_COMMAND_COPY_IMAGE, image,
                  [=](auto& i, auto& c) { queue().copy_image(i, image(), {.region = all_pixels.region}, c); }),
       needs(images)},
      {"fill_image",
       command_on(CL_COMMAND_FILL_IMAGE, image,
                  [](auto& i, auto& c) {
                    queue().fill_image(i, {1, 2, 3, 4}, all_pixels, c);
                  }),
       combine({needs(images), from_1_2})},
      {"svm_write",
       command_on(CL_COMMAND_SVM_MEMCPY, memory, [](auto& m, auto& c) { queue().svm_write(m, 0, noise(64), c); }),
       needs(svm)},
      {"svm_copy",
       command_on(CL_COMMAND_SVM_MEMCPY, memory,
                  [](auto& m, auto& c) {
                    queue().svm_copy(m, m, {0, 64, 64}, c);
                  }),
       needs(svm)},
      {"svm_fill",
       command_on(CL_COMMAND_SVM_MEMFILL, memory, [](auto& m, auto& c) { queue().svm_fill(m, noise(4), 0, 64, c); }),
       needs(svm)},
      {"svm_map",
       command_on(CL_COMMAND_SVM_MAP, memory,
                  [](auto& m, auto& c) { queue().unmap(queue().svm_map(m, CL_MAP_READ, 0, 64, c)); }),
       needs(svm)},
      {"svm_unmap", command_on(CL_COMMAND_SVM_UNMAP, svm_mapped, unmap), needs(svm)},
  };
}

Points<Commanded> blocking_commands() {
  const Names blocking{"write_rect", "read_rect", "map", "write_image", "read_image", "svm_write", "svm_map"};
  auto points = commands();
  std::erase_if(points, [&](const auto& point) { return std::ranges::count(blocking, point.label) == 0; });
  return points;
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
  const auto enqueue = point.prepare();

  const auto seen = observe([&] { enqueue({events}); });
  queue().finish();

  expect_awaited(seen, {events[0].address(), events[1].address()});
}

SWEEP(Events, CommandTakesAnEmptyWaitList, commands(), rule("event.wait-list")) {
  const auto enqueue = point.prepare();

  EXPECT_THAT(TRY(enqueue({std::vector<Event>{}})), Succeeds());
  queue().finish();
}

SWEEP(Events, CommandGivesItsOwnEvent, commands(), rule("event.status")) {
  const auto enqueue = point.prepare();
  Event event;

  enqueue({.event = &event});
  event.wait();
  queue().finish();

  EXPECT_EQ(event.status(), CL_COMPLETE);
  EXPECT_EQ(event.number(CL_EVENT_COMMAND_TYPE), point.type);
}

SWEEP(Events, CommandBalancesItsEvents, commands(), rule("wrapper.balances-references")) {
  const auto with_events = [&] {
    const auto earlier = finished_write();
    const auto enqueue = point.prepare();
    Event event;
    enqueue({{{earlier}}, &event});
    queue().finish();
    // A wrapper may release an event in a thread of its own.
    std::this_thread::sleep_for(std::chrono::milliseconds(5));
  };
  with_events();

  expect_no_faults(observe(with_events).reference_faults());
}

SWEEP(Events, BlockingCommandWaits, blocking_commands(), rule("wrapper.unchanged")) {
  const auto enqueue = point.prepare();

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
