// Events, markers and barriers.
#include "control.hpp"

namespace clcompat::adapter::control {
namespace {

void create_user_event(const Request& request) {
  store(request, CREATE(event, clCreateUserEvent, raw<cl_context>(request, "context")));
}

void set_event_status(const Request& request) {
  CALL(clSetUserEventStatus, raw<cl_event>(request, "event"), request.integer("status"));
}

void wait_for_events(const Request& request) {
  const auto events = raw_list<cl_event>(request, "events");
  CALL(clWaitForEvents, events.count(), events.data());
}

// Before OpenCL 1.2, markers and barriers take no wait list, and a marker always makes an event.
void old_wait(const Command& command) {
  if (command.wait.count() != 0) CALL(clEnqueueWaitForEvents, command.queue, command.wait.count(), command.wait.data());
}

void old_marker(Command& command) {
  if (command.event() != nullptr) {
    return command.conclude(clEnqueueMarker(command.queue, command.event()), "clEnqueueMarker");
  }
  cl_event unwanted = nullptr;
  CALL(clEnqueueMarker, command.queue, &unwanted);
  CALL(clReleaseEvent, unwanted);
}

void marker(const Request& request) {
  Command old(request);
  if (version_of(old.queue) >= 120) return ENQUEUE(clEnqueueMarkerWithWaitList);
  old_wait(old);
  old_marker(old);
}

void barrier(const Request& request) {
  Command old(request);
  if (version_of(old.queue) >= 120) return ENQUEUE(clEnqueueBarrierWithWaitList);
  old_wait(old);
  CALL(clEnqueueBarrier, old.queue);
  if (old.event() != nullptr) old_marker(old);
}

void on_event(const Request& request) {
  const auto reached = [](cl_event /*event*/, cl_int status, void* tag) { record_callback(tag, status); };
  CALL(clSetEventCallback, raw<cl_event>(request, "event"), request.integer("status"), reached, callback_tag(request));
}

}  // namespace

void Command::conclude(cl_int status, const char* routine) {
  const Handle handle{Kind::event, event_};
  if (status != CL_SUCCESS) handle.discard();
  check(status, routine);
  if (request_.has("event")) store(request_.number("event"), handle);
}

void offer_events(Adapter& adapter) {
  adapter.offer("create_user_event", create_user_event);
  adapter.offer("set_event_status", set_event_status);
  adapter.offer("wait", wait_for_events);
  adapter.offer("marker", marker);
  adapter.offer("barrier", barrier);
  adapter.offer("on_event", on_event);
}

}  // namespace clcompat::adapter::control
