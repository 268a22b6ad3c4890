// Events, markers and barriers.
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

void create_user_event(const Request& request) {
  store(request, CHECKED(cl::UserEvent, get<cl::Context>(request, "context")));
}

void set_event_status(const Request& request) {
  auto* const event = find<cl::UserEvent>(request.number("event"));
  if (event == nullptr) throw Unsupported{"only a UserEvent has setStatus"};
  check(event->setStatus(request.integer("status")));
}

void wait_for_events(const Request& request) {
  if (!request.in_form("each")) return check(cl::WaitForEvents(events_at(request, "events")));
  for (const Id id : request.numbers("events")) check(event_at(id).wait());
}

// The wrapper binds the calls of OpenCL 1.1 and of 1.2 separately, and leaves the choice to its user. Only the
// newer ones take a wait list.
bool takes_newer_call(const Request& request) {
  if (!request.numbers("wait").empty()) return true;
  const auto device = CHECKED(get<cl::CommandQueue>(request, "queue").getInfo<CL_QUEUE_DEVICE>);
  return parse_version(CHECKED(device.getInfo<CL_DEVICE_VERSION>)) >= 120;
}

void marker(const Request& request) {
  if (takes_newer_call(request)) return ENQUEUE(enqueueMarkerWithWaitList);
  Command old(request);
  cl::Event unwanted;
  old.conclude(old.queue.enqueueMarker(old.event() != nullptr ? old.event() : &unwanted));
}

void barrier(const Request& request) {
  if (takes_newer_call(request)) return ENQUEUE(enqueueBarrierWithWaitList);
  Command old(request);
  check(old.queue.enqueueBarrier());
  if (old.event() != nullptr) old.conclude(old.queue.enqueueMarker(old.event()));
}

void on_event(const Request& request) {
  const auto reached = [](cl_event /*event*/, cl_int status, void* tag) { record_callback(tag, status); };
  check(event_at(request.number("event")).setCallback(request.integer("status"), reached, callback_tag(request)));
}

}  // namespace

std::vector<cl::Event> events_at(const Request& request, const char* key) {
  std::vector<cl::Event> events;
  for (const Id id : request.numbers(key)) events.push_back(event_at(id));
  return events;
}

Command::Command(const Request& request)
    : queue(get<cl::CommandQueue>(request, "queue")), request_(request), wait_(events_at(request, "wait")) {}

void Command::conclude(cl_int status) {
  check(status);
  if (request_.has("event")) store(request_.number("event"), std::move(event_));
}

void offer_events(Adapter& adapter) {
  adapter.offer("create_user_event", create_user_event);
  adapter.offer("set_event_status", set_event_status);
  adapter.offer("wait", wait_for_events, {"each"});
  adapter.offer("marker", marker);
  adapter.offer("barrier", barrier);
  adapter.offer("on_event", on_event);
}

}  // namespace clcompat::adapter::clhpp
