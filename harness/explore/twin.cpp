#include "explore/twin.hpp"

#include <algorithm>

#include "api/trial.hpp"
#include "explore/comparison.hpp"
#include "layer/injection_json.hpp"

namespace clcompat::explore {
namespace {

Json ask_control(Session& control, const Json& request) {
  try {
    return control.ask(request);
  } catch (const Lost& lost) {
    throw std::runtime_error(fmt::format("plain C was lost in {}: {}", request["op"].get<std::string>(), lost.what));
  }
}

Done repeat_in_c(Json request) {
  auto& session = *trial().session();
  if (!session.twin)
    session.twin = std::make_unique<Session>(Launch{{options().control()}, {}, session.launch().profile});
  auto& control = *session.twin;
  if (control.launch().profile != session.launch().profile) control.pose(session.launch().profile);
  const std::string form = request["form"];
  if (!control.offers(request["op"], form)) request["form"] = "default";
  if (form == "in_groups" && request.contains("local")) {
    for (std::size_t axis = 0; axis < request["global"].size(); ++axis)
      request["global"][axis] = request["global"][axis].get<std::size_t>() * request["local"][axis].get<std::size_t>();
  }
  if (twin.injection) control.layer().inject_as_written(std::vector{*twin.injection});
  Done done{ask_control(control, request), Calls(control.layer().take_calls())};
  if (twin.injection) control.layer().inject_as_written(Json::array());
  if (form == "move") ask_control(control, {{"op", "release"}, {"form", "default"}, {"object", request["object"]}});
  return done;
}

// What the wrapper failed to make is never released.
void drop_in_c(const Json& request) {
  for (const char* key : {"id", "event"}) {
    if (!request.contains(key) || request["form"] == "assign" || request["op"] == "set_event_status") continue;
    ask_control(*trial().session()->twin, {{"op", "release"}, {"form", "default"}, {"object", request[key]}});
  }
}

void follow(const Json& request, const Json& reply, const std::optional<Failure>& failure) {
  const bool releases = request["op"] == "release";
  const Done wrapper{reply, releases ? Calls() : Calls(trial().latest_calls)};
  const bool injected = !twin.injection && std::ranges::any_of(wrapper.calls.all(), &Call::injected);
  if (injected) twin.compares = false;
  if (injected && failure) return;
  const auto control = repeat_in_c(request);
  const bool answered = control.reply.contains("value") || control.reply.contains("failure");
  const auto earlier_symptoms = symptom_count();
  if (twin.compares && answered && !releases) compare(request, wrapper, control, failure);
  // What follows from a fault would show as further ones.
  if (symptom_count() > earlier_symptoms && request["op"] != "get_info") twin.compares = false;
  if (failure && control.reply.contains("value")) drop_in_c(request);
  if (failure.has_value() == control.reply.contains("value") && request["op"] != "get_info") twin.compares = false;
}

}  // namespace

void start_twins() { Trial::follower = follow; }

void in_both(const Injection& injection, const Action& action) {
  twin.injection = injection;
  try {
    attempt_with({injection}, action);
  } catch (...) {
    twin.injection.reset();
    throw;
  }
  twin.injection.reset();
}

}  // namespace clcompat::explore
