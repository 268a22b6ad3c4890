// Events, futures, wait lists and the host's part in a queue.
#include <boost/compute/async/wait.hpp>
#include <chrono>
#include <future>

#include "fixtures.hpp"

namespace checks {

CHECK(QueueTellsItsProperties) {
  const compute::command_queue profiling(context(), device(), compute::command_queue::enable_profiling);

  expect("the properties", profiling.get_properties(), CL_QUEUE_PROFILING_ENABLE);
  expect("the default properties", queue().get_properties(), 0);
}

CHECK(EventTellsItsCommandAndDuration) {
  compute::command_queue profiling(context(), device(), compute::command_queue::enable_profiling);
  const compute::buffer buffer(context(), 1 << 16);
  const auto event = profiling.enqueue_write_buffer(buffer, 0, buffer.size(), std::vector<char>(buffer.size()).data());
  event.wait();
  const auto until_end = [&](cl_profiling_info start) {
    return std::chrono::nanoseconds(event.get_profiling_info<cl_ulong>(CL_PROFILING_COMMAND_END) -
                                    event.get_profiling_info<cl_ulong>(start));
  };

  expect("status()", event.status(), compute::event::complete);
  expect("get_command_type()", event.get_command_type(), compute::event::write_buffer);
  expect_that("duration()", event.duration<std::chrono::nanoseconds>() == until_end(CL_PROFILING_COMMAND_START),
              "the driver's");
  expect_that("the microseconds since it was queued",
              event.duration<std::chrono::microseconds>(CL_PROFILING_COMMAND_QUEUED) ==
                  std::chrono::duration_cast<std::chrono::microseconds>(until_end(CL_PROFILING_COMMAND_QUEUED)),
              "the driver's");
}

CHECK(NativeKernelRunsOnTheHost) {
  if ((device().get_info<CL_DEVICE_EXECUTION_CAPABILITIES>() & CL_EXEC_NATIVE_KERNEL) == 0)
    throw Lacking{"no native kernels", "device"};
  static std::atomic<int> runs;
  runs = 0;

  queue().enqueue_native_kernel(+[] { ++runs; }).wait();

  expect("the runs", runs.load(), 1);
}

CHECK(FutureGivesItsResultWhenReady) {
  const auto numbers = random_ints(1000, -100, 100);
  compute::vector<int> target(numbers.size(), context());
  compute::future<compute::vector<int>::iterator> future;
  expect("valid() at first", future.valid(), false);

  future = compute::copy_async(numbers.begin(), numbers.end(), target.begin(), queue());

  expect("valid()", future.valid(), true);
  expect("the result", future.get().get_index(), numbers.size());
  expect("the status", future.get_event().status(), CL_COMPLETE);
  expect_calls("clWaitForEvents", 1);  // The status alone may be right by luck.
  expect_elements("the elements", on_host(target), numbers);
}

CHECK(FutureOfNothingKeepsTheEvent) {
  const auto marker = queue().enqueue_marker();
  const auto typed = compute::make_future(5, marker);
  const compute::future<void> converted(typed);
  compute::future<void> assigned;
  expect("valid() at first", assigned.valid(), false);

  assigned = converted;
  assigned = typed;
  assigned.get();

  expect_that("the events", assigned.get_event() == marker && converted.get_event() == marker, "the given one");
  expect("the status", marker.status(), CL_COMPLETE);
  expect_calls("clWaitForEvents", 1);
}

CHECK(FutureCallsBackWhenReady) {
  compute::user_event gate(context());
  auto future = compute::make_future(5, gate);
  const auto called = std::make_shared<std::promise<void>>();
  const auto call = called->get_future();
  const auto comes_within = [&](int seconds) {
    return call.wait_for(std::chrono::seconds(seconds)) == std::future_status::ready;
  };

  future.then([called] { called->set_value(); });
  expect("whether it is called early", comes_within(0), false);
  gate.set_status(CL_COMPLETE);

  expect("whether it is called", comes_within(10), true);
}

CHECK(WaitForAllWaitsForEventsAndFutures) {
  const auto first = queue().enqueue_marker();
  const auto second = queue().enqueue_marker();

  compute::wait_for_all(first, compute::make_future(5, second));

  expect("the statuses", std::vector{first.status(), second.status()}, {CL_COMPLETE, CL_COMPLETE});
  expect_sent("clWaitForEvents", "num_events", 2);
}

CHECK(WaitGuardWaitsAtTheEndOfItsScope) {
  const auto marker = queue().enqueue_marker();

  { const compute::wait_guard<compute::event> guard(marker); }

  expect("the status", marker.status(), CL_COMPLETE);
  expect_calls("clWaitForEvents", 1);
}

CHECK(WaitListKeepsItsEventsInOrder) {
  const std::vector<compute::event> events{queue().enqueue_marker(), queue().enqueue_marker(),
                                           queue().enqueue_marker()};
  compute::wait_list list{events[0], events[1]};
  const auto& fixed = list;

  list.reserve(10);
  const auto* const storage = list.get_event_ptr();
  list.insert(events[2]);
  list.wait();

  expect_that("the events",
              std::equal(list.begin(), list.end(), events.begin(), events.end()) &&
                  std::equal(fixed.begin(), fixed.end(), events.begin(), events.end()) &&
                  std::equal(list.cbegin(), list.cend(), events.begin(), events.end()),
              "the inserted ones");
  expect_that("[1]", list[1] == events[1] && fixed[1] == events[1], "the second");
  expect_that("the reserved storage", list.get_event_ptr() == storage, "the same after an insertion");
}

CHECK(WaitListCopiesAreIndependent) {
  compute::wait_list original(queue().enqueue_marker());
  compute::wait_list copy(original);
  compute::wait_list assigned;
  compute::wait_list moved;

  assigned = original;
  moved = compute::wait_list(std::move(copy));
  original.clear();
  queue().finish();

  expect("the sizes", std::vector{original.size(), assigned.size(), moved.size()}, {0, 1, 1});
  expect_that("the cleared list's pointer", original.get_event_ptr() == nullptr, "null");
}

}  // namespace checks
