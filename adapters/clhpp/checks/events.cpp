// Events, their callbacks, and the commands that only order others.

#include "oracles.hpp"

namespace checks {

cl_int status_of(const cl::Event& event) {
  return asked<cl_int>(clGetEventInfo, event(), CL_EVENT_COMMAND_EXECUTION_STATUS);
}

CHECK(WaitCoversEachEvent) {
  const auto buffer = buffer_of({1, 2, 3});
  Numbers host(3);
  std::vector<cl::Event> events(3);
  for (std::size_t index = 0; index < 3; ++index)
    queue().enqueueReadBuffer(buffer, CL_FALSE, index * word, word, &host[index], nullptr, &events[index]);

  const auto status = point.at(0) == "free" ? cl::WaitForEvents(events) : cl::Event::waitForEvents(events);

  expect("the status", status, CL_SUCCESS);
  expect_sent("clWaitForEvents", "num_events", 3);
  expect_elements("the host's data", host, {1, 2, 3});
  queue().finish();
}

CHECK(UserEventHoldsAFunctorBack) {
  cl::UserEvent gate;
  expect_same("an empty user event", gate(), nullptr);
  gate = cl::UserEvent(context());
  const auto numbers = buffer_of({1});

  const auto launch = cl::KernelFunctor<cl::Buffer, cl_int>(shared_program(), "add")(
      cl::EnqueueArgs(queue(), gate, cl::NDRange(1), cl::NDRange(1)), numbers, 10);
  expect_that("the launch behind the gate", status_of(launch) > CL_RUNNING, "waiting");
  gate.setStatus(CL_COMPLETE);

  expect_elements("the numbers", contents(numbers), {11});
}

CHECK(CallbackCanAdoptItsEvent) {
  static std::atomic<int> calls;
  static std::atomic<cl_command_type> type;
  calls = 0;
  cl::UserEvent gate(context());
  const std::vector<cl::Event> before{gate};
  const auto buffer = buffer_of({7});
  cl_int host = 0;
  cl::Event read;
  queue().enqueueReadBuffer(buffer, CL_FALSE, 0, word, &host, &before, &read);
  const auto note = [](cl_event event, cl_int, void* count) {
    type = cl::Event(event, true).getInfo<CL_EVENT_COMMAND_TYPE>();
    ++*static_cast<std::atomic<int>*>(count);
  };

  read.setCallback(CL_COMPLETE, note, &calls);
  expect("the calls behind the gate", calls.load(), 0);
  gate.setStatus(CL_COMPLETE);
  queue().finish();

  await_callback(calls);
  expect("the calls", calls.load(), 1);
  expect("the type that it saw", type.load(), CL_COMMAND_READ_BUFFER);
}

CHECK(EventMayBeAwaitedAndReplacedAtOnce) {
  const auto buffer = buffer_of({1, 0, 0});
  std::vector<cl::Event> chain(1);
  queue().enqueueCopyBuffer(buffer, buffer, 0, word, word, nullptr, chain.data());

  queue().enqueueCopyBuffer(buffer, buffer, word, 2 * word, word, &chain, chain.data());

  chain[0].wait();
  expect_sent("clEnqueueCopyBuffer", "num_events_in_wait_list", 1);
  expect_elements("the buffer", contents(buffer), {1, 1, 1});
}

CHECK(OldMarkerAndBarrierFollowEarlierWork) {
  const auto buffer = buffer_of({7});
  cl_int host = 0;
  cl::Event marker;
  queue().enqueueReadBuffer(buffer, CL_FALSE, 0, word, &host);

  queue().enqueueBarrier();
  queue().enqueueMarker(&marker);

  marker.wait();
  expect("the host's data", host, 7);
  expect_sent("clEnqueueBarrier", "command_queue", address(queue()()));
  queue().finish();
}

// Unposed, since a profile supplies this call in the driver's place.
CHECK(OldWaitHoldsLaterCommands) {
  cl::UserEvent gate(context());
  const auto buffer = buffer_of({7, 0});
  cl::Event copy;

  queue().enqueueWaitForEvents({gate});

  queue().enqueueCopyBuffer(buffer, buffer, 0, word, word, nullptr, &copy);
  expect_that("the copy behind the gate", status_of(copy) > CL_RUNNING, "waiting");
  gate.setStatus(CL_COMPLETE);
  expect_elements("the buffer", contents(buffer), {7, 7});
  expect_sent("clEnqueueWaitForEvents", "num_events", 1);
}

// Several drivers end the process in this call, so the layer answers in their place.
CHECK(RefusedOldWaitGivesItsCode) {
  const Ordering order;

  expect_code("the code", CL_OUT_OF_RESOURCES, [&] { queue().enqueueWaitForEvents(order.before); });

  expect_sent("clEnqueueWaitForEvents", "command_queue", address(queue()()));
  expect_sent("clEnqueueWaitForEvents", "num_events", 2);
}

}  // namespace checks
