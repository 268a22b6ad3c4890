// Events, markers and barriers.
#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

void create_user_event(const Request& request) {
  store(request, compute::user_event(get<compute::context>(request, "context")));
}

void set_event_status(const Request& request) {
  auto* const event = find<compute::user_event>(request.number("event"));
  if (event == nullptr) throw Unsupported{"only a user_event has set_status()"};
  event->set_status(request.integer("status"));
}

void wait_for_events(const Request& request) {
  if (request.in_form("each")) {
    for (const Id id : request.numbers("events")) event_at(id).wait();
    return;
  }
  const auto events = events_at(request, "events");
  if (request.in_form("copied_list")) return compute::wait_list(events).wait();
  events.wait();
}

// The overloads without a wait list are the ones that work on every version.
void marker(const Request& request) {
  if (!request.has("wait")) return keep_event(request, queue_of(request).enqueue_marker());
  ENQUEUE(enqueue_marker);
}

void barrier(const Request& request) {
  if (!request.has("wait") && !request.has("event")) return queue_of(request).enqueue_barrier();
  ENQUEUE(enqueue_barrier);
}

void on_event(const Request& request) {
  const auto reached = [](cl_event /*event*/, cl_int status, void* tag) { record_callback(tag, status); };
  event_at(request.number("event")).set_callback(reached, request.integer("status"), callback_tag(request));
}

}  // namespace

compute::wait_list events_at(const Request& request, const char* key) {
  compute::wait_list events;
  for (const Id id : request.numbers(key)) events.insert(event_at(id));
  return events;
}

void keep_event(const Request& request, compute::event event) {
  if (request.has("event")) store(request.number("event"), std::move(event));
}

void offer_events(Adapter& adapter) {
  adapter.offer("create_user_event", create_user_event);
  adapter.offer("set_event_status", set_event_status);
  adapter.offer("wait", wait_for_events, {"each", "copied_list"});
  adapter.offer("marker", marker);
  adapter.offer("barrier", barrier);
  adapter.offer("on_event", on_event);
}

}  // namespace clcompat::adapter::boost_compute
