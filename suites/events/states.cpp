// User events, failed events, callbacks and profiling.
#include "api/case.hpp"

namespace clcompat {
namespace {

constexpr int own_failure = -1234;

// Nothing is flushed while the gate is shut: the specification does not promise that such a flush returns.
Event write_behind(const Buffer& buffer, const Event& gate, const Queue& on = queue()) {
  Event written;
  on.write(buffer, noise(buffer.size), {.blocking = false}, {{{gate}}, &written});

  return written;
}

}  // namespace

CASE(Events, UserEventStartsSubmitted, rule("user.initial"), needs(opencl_1_1)) {
  const auto gate = context().user_event();

  EXPECT_EQ(gate.status(), CL_SUBMITTED);
  EXPECT_EQ(gate.number(CL_EVENT_COMMAND_TYPE), std::uint64_t{CL_COMMAND_USER});
  EXPECT_EQ(gate.number(CL_EVENT_COMMAND_QUEUE), 0U);
  gate.set_status(CL_COMPLETE);
}

CASE(Events, StatusFollowsTheCommand, rules({"event.status", "user.initial"}), needs(opencl_1_1),
     each_form("get_info", {"default", "named"})) {
  const auto buffer = context().buffer(bytes(64, 0));
  const auto gate = context().user_event();
  const auto written = write_behind(buffer, gate);
  EXPECT_THAT(written.status(), AnyOf(CL_QUEUED, CL_SUBMITTED));

  gate.set_status(CL_COMPLETE);
  written.wait();

  EXPECT_EQ(written.status(), CL_COMPLETE);
  EXPECT_THAT(queue().read(buffer), IsBytes(noise(64)));
}

CASE(Events, FinishCompletesEarlierCommands, rule("queue.finish")) {
  const auto data = context().buffer(bytes_of(counting(4096)));
  const auto add_to = kernel("basics", "add_to");
  Event launched;
  queue().launch(add_to, {data, 1}, {{4096}}, {.event = &launched});

  queue().finish();

  EXPECT_EQ(launched.status(), CL_COMPLETE);
}

CASE(Events, FinishAndFlushAreNotMixedUp, rules({"wrapper.unchanged", "queue.finish"})) {
  const auto own_queue = queue();

  expect_call_count(observe([&] { own_queue.finish(); }), "clFinish", 1);
  expect_call_count(observe([&] { own_queue.flush(); }), "clFlush", 1);
}

CASE(Events, OtherQueueWaitsForTheEvent, rule("event.wait-list"), needs(opencl_1_1)) {
  const auto buffer = context().buffer(bytes(64, 0));
  const auto other = context().queue();
  const auto gate = context().user_event();
  const auto written = write_behind(buffer, gate, other);
  Event read;

  const auto pending = queue().start_read(buffer, {{{written}}, &read});
  gate.set_status(CL_COMPLETE);
  other.flush();
  read.wait();

  EXPECT_THAT(pending.data(), IsBytes(noise(64)));
}

CASE(Events, MarkerWaitsForEarlierCommands, rule("event.marker"), needs(opencl_1_1)) {
  const auto buffer = context().empty_buffer(64);
  const auto gate = context().user_event();
  const auto written = write_behind(buffer, gate);
  Event marker;

  queue().marker({.event = &marker});
  EXPECT_GT(marker.status(), CL_COMPLETE);
  gate.set_status(CL_COMPLETE);
  marker.wait();

  EXPECT_EQ(written.status(), CL_COMPLETE);
}

CASE(Events, UserEventTakesNoOtherStatus, rule("user.set-value"), needs(opencl_1_1)) {
  const auto gate = context().user_event();

  const auto result = TRY(gate.set_status(CL_RUNNING));

  EXPECT_THAT(result, FailsWith(CL_INVALID_VALUE));
  if (result.failure) gate.set_status(CL_COMPLETE);
}

CASE(Events, UserEventIsSetOnlyOnce, rule("user.set-twice"), needs(opencl_1_1)) {
  const auto gate = context().user_event();
  gate.set_status(CL_COMPLETE);

  EXPECT_THAT(TRY(gate.set_status(CL_COMPLETE)), FailsWith(CL_INVALID_OPERATION));
}

CASE(Events, WaitForAFailedEventFails, rule("event.wait-failed"), needs(opencl_1_1), fresh_process(),
     each_form("wait", {"default", "each", "copied_list"})) {
  const auto gate = context().user_event();
  gate.set_status(own_failure);

  EXPECT_THAT(TRY(gate.wait()), FailsWith(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
}

CASE(Events, FailedEventTellsItsNegativeStatus, rule("user.negative"), needs(opencl_1_1), fresh_process(),
     each_form("get_info", {"default", "named"})) {
  const auto gate = context().user_event();

  gate.set_status(own_failure);

  EXPECT_LT(gate.status(), 0);
}

CASE(Events, DriverGetsTheCallersOwnStatus, rule("wrapper.unchanged"), needs(opencl_1_1), fresh_process()) {
  const auto gate = context().user_event();

  gate.set_status(own_failure);

  expect_sent(calls(), "clSetUserEventStatus", {{"execution_status", own_failure}});
}

CASE(Events, FailedEventTerminatesItsWaiters, rules({"user.negative", "event.wait-failed"}), needs(opencl_1_1),
     fresh_process()) {
  const auto buffer = context().buffer(noise(128));
  const auto gate = context().user_event();
  Event copied;
  queue().copy(buffer, buffer, {0, 64, 64}, {{{gate}}, &copied});

  gate.set_status(own_failure);

  EXPECT_THAT(TRY(copied.wait()), FailsWith(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST));
  EXPECT_LT(copied.status(), 0);
}

CASE(Events, CallbackRunsOnceOnCompletion, rule("cb.fires"), needs(opencl_1_1), fresh_process()) {
  const auto buffer = context().empty_buffer(64);
  const auto gate = context().user_event();
  const auto written = write_behind(buffer, gate);
  written.on_status(CL_COMPLETE, 7);
  EXPECT_THAT(take_callbacks(0), IsEmpty());

  gate.set_status(CL_COMPLETE);
  written.wait();

  const auto callbacks = take_callbacks(1);
  ASSERT_THAT(callbacks, ElementsAre(Tagged(7)));
  EXPECT_EQ(callbacks[0].status.value_or(CL_COMPLETE), CL_COMPLETE);
}

CASE(Events, CallbacksOnAFinishedEventStillRun, rule("cb.fires"), needs(opencl_1_1), fresh_process()) {
  Event written;
  queue().write(context().empty_buffer(64), noise(64), {}, {.event = &written});
  queue().finish();

  written.on_status(CL_COMPLETE, 1);
  written.on_status(CL_COMPLETE, 2);
  written.release();

  EXPECT_THAT(take_callbacks(2), UnorderedElementsAre(Tagged(1), Tagged(2)));
}

CASE(Events, CallbackForQueuedIsRefused, rule("cb.register"), needs(opencl_1_1), fresh_process()) {
  Event written;
  queue().write(context().empty_buffer(64), noise(64), {}, {.event = &written});

  EXPECT_THAT(TRY(written.on_status(CL_QUEUED, 1)), FailsWith(CL_INVALID_VALUE));
}

CASE(Events, ProfilingTimesAreInOrder, rule("prof.values"), each_form("get_info", {"default", "named"})) {
  const auto profiling = context().queue(CL_QUEUE_PROFILING_ENABLE);
  const auto data = context().buffer(bytes_of(counting(4096)));
  Event launched;
  profiling.launch(kernel("basics", "add_to"), {data, 1}, {{4096}}, {.event = &launched});
  profiling.finish();

  EXPECT_LE(launched.number(CL_PROFILING_COMMAND_QUEUED), launched.number(CL_PROFILING_COMMAND_SUBMIT));
  EXPECT_LE(launched.number(CL_PROFILING_COMMAND_SUBMIT), launched.number(CL_PROFILING_COMMAND_START));
  EXPECT_LE(launched.number(CL_PROFILING_COMMAND_START), launched.number(CL_PROFILING_COMMAND_END));
}

CASE(Events, CompletionIsNotBeforeTheEnd, rule("prof.complete"), needs(opencl_2_0)) {
  const auto profiling = context().queue(CL_QUEUE_PROFILING_ENABLE);
  const auto out = context().output(1);
  Event launched;
  profiling.launch(kernel("basics", "touch"), {out}, {{1}}, {.event = &launched});
  profiling.finish();

  EXPECT_GE(launched.number(CL_PROFILING_COMMAND_COMPLETE), launched.number(CL_PROFILING_COMMAND_END));
}

CASE(Events, ProfilingNeedsAProfilingQueue, rule("prof.unavailable"), each_form("get_info", {"default", "named"})) {
  Event written;
  queue().write(context().empty_buffer(64), noise(64), {}, {.event = &written});
  queue().finish();

  EXPECT_THAT(TRY(written.info(CL_PROFILING_COMMAND_END)), FailsWith(CL_PROFILING_INFO_NOT_AVAILABLE));
}

}  // namespace clcompat
