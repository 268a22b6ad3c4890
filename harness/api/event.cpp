#include <chrono>
#include <thread>

#include "api/request.hpp"

namespace clcompat {

Event Context::user_event() const {
  Event event{make("create_user_event", {{"context", id()}})};
  trial().unset_user_events.insert(event.id());
  return event;
}

void Event::wait() const { wait_for({*this}); }

int Event::status() const { return info(CL_EVENT_COMMAND_EXECUTION_STATUS); }

void Event::set_status(int status) const {
  perform("set_event_status", {{"event", id()}, {"status", status}});
  trial().unset_user_events.erase(id());
  if (trial().unset_user_events.empty()) trial().commands_blocked = false;
}

void Event::on_status(int status, int tag) const {
  perform("on_event", {{"event", id()}, {"status", status}, {"tag", tag}});
}

void wait_for(const std::vector<Event>& events) { perform("wait", {{"events", events}}); }

std::vector<Callback> take_callbacks(std::size_t count) {
  using namespace std::chrono_literals;
  std::vector<Callback> callbacks;
  for (auto pause = 1ms; pause < 3s; pause *= 2) {
    for (const auto& entry : perform("take_callbacks")) {
      const auto status = entry.value("status", Json());
      callbacks.push_back({entry.at("tag"), status.is_null() ? std::nullopt : std::optional(status.get<int>())});
    }
    if (callbacks.size() >= count) break;
    std::this_thread::sleep_for(pause);
  }
  return callbacks;
}

}  // namespace clcompat
