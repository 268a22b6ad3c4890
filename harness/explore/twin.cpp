#include "explore/twin.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <set>

#include "api/contract.hpp"
#include "api/scene.hpp"
#include "api/trial.hpp"
#include "api/words.hpp"
#include "opencl/statuses.hpp"

namespace clcompat::explore {
namespace {

// One request, as the wrapper or the control carried it out.
struct Done {
  Json reply;
  Calls calls;
};

int symptom_count() {
  const auto* test = testing::UnitTest::GetInstance()->current_test_info();
  return test == nullptr ? 0 : test->result()->total_part_count();
}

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
  Done done{ask_control(control, request), Calls(control.layer().take_calls())};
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

// The arguments that have one right spelling. The caller's zero or null may be filled in by a wrapper.
bool must_pass_unchanged(const std::string& name, const Json& value) {
  static const std::set<std::string> always{
      "size",       "offset",     "src_offset",       "dst_offset",         "origin",
      "src_origin", "dst_origin", "region",           "buffer_origin",      "host_origin",
      "pattern",    "map_flags",  "arg_indx",         "num_mem_objects",    "buffer_create_info",
      "image_type", "work_dim",   "global_work_size", "num_input_programs", "num_input_headers"};
  static const std::set<std::string> if_given{"local_work_size", "global_work_offset", "alignment", "flags"};
  const bool given = !value.is_null() && value != 0;
  return always.contains(name) || (given && (if_given.contains(name) || name.ends_with("_pitch")));
}

void compare_calls(const Calls& sent, const Calls& in_c) {
  const auto earlier_symptoms = symptom_count();
  for (const auto& call : in_c.all()) {
    if (sent.named(call.name).size() != 1 || in_c.named(call.name).size() != 1) continue;
    for (const auto& [name, value] : call.args.items()) {
      if (symptom_count() > earlier_symptoms) return;
      if (must_pass_unchanged(name, value)) expect_sent(sent, call.name, {{name, value}});
    }
  }
}

void expect_waiting(const Json& request, const Calls& sent) {
  std::set<std::uint64_t> events;
  for (const int id : request.value("wait", request.value("events", Json::array())))
    events.insert(trial().session()->addresses.at(id));
  if (!events.empty()) expect_awaited(sent, {events.begin(), events.end()});
  if (request.value("blocking", operation_record()["operations"][request["op"]].value("blocks", false)))
    expect_blocking(sent);
}

std::optional<std::string> raw_answer(const Calls& calls, const Json& query) {
  std::optional<std::string> answer;
  for (const auto& call : calls.named(query["function"])) {
    if (call.answer && call.args["param_name"] == query["code"]) answer = call.answer;
  }
  return answer;
}

// A wrapper may drop the 0 that ends a list of properties, and the blanks that pad a text.
Json plain(Json value) {
  if (value.is_boolean()) return value == true ? 1 : 0;
  while (value.is_array() && !value.empty() && value.back() == 0) value.erase(value.size() - 1);
  if (!value.is_string()) return value;
  const std::string text = value;
  const auto first = text.find_first_not_of(" \n");
  return first == std::string::npos ? "" : text.substr(first, text.find_last_not_of(" \n") + 1 - first);
}

void compare_answers(const Json& query, const Done& wrapper, const Done& control) {
  if (query["type"] == "handle" || query["type"] == "handles" || query["type"] == "pointer") return;
  // A driver may tell two processes different things, such as times and counts.
  const auto told = raw_answer(wrapper.calls, query);
  if (told && told != raw_answer(control.calls, query)) return;
  // One that writes too little leaves the rest of the caller's variable as it was.
  if (told && (query["type"] == "ulong" || query["type"] == "size") && told->size() < 2 * sizeof(cl_ulong)) return;
  const auto got = plain(wrapper.reply["value"]);
  const auto expected = plain(control.reply["value"]);
  expect_that(got == expected, {Symptom::Kind::wrong_value, "what plain C answers", "another value"},
              fmt::format("It gave {} for {}", checking::json_in_words(got), checking::json_in_words(expected)));
}

void compare_values(const Json& request, const Done& wrapper, const Done& control) {
  const auto type = operation_record()["operations"][request["op"]].value("value", "");
  auto got = wrapper.reply["value"];
  auto expected = control.reply["value"];
  if (type == "answer") return compare_answers(request, wrapper, control);
  if (type.ends_with("_afterwards?")) {
    expected = type.starts_with("sizes") ? Json{request["global"], request.value("local", Json())} : request["options"];
    expect_that(got.is_null() || got == expected, {Symptom::Kind::wrong_value, "the caller's list", "an altered one"});
  } else if (type == "bytes" || type == "bytes?") {
    expect_that(got == expected || !twin.compares_data,
                {Symptom::Kind::wrong_data, "what plain C gives", "other bytes", trial().history.data_in_question()});
  } else if (type == "boolean" || type == "text[]" || type == "image_format[]") {
    for (auto* list : {&got, &expected}) {
      if (!list->is_array()) continue;
      for (auto& item : *list) item = plain(item);
      std::sort(list->begin(), list->end());
    }
    expect_that(got == expected, {Symptom::Kind::wrong_value, "what plain C answers", "another value"},
                fmt::format("It gave {} for {}", checking::json_in_words(got), checking::json_in_words(expected)));
  }
}

void compare(const Json& request, const Done& wrapper, const Done& control, const std::optional<Failure>& failure) {
  expect_no_newer_call(wrapper.calls);
  if (control.reply.contains("failure")) {
    // The driver refuses this in plain C. A wrapper may refuse in its own terms, or find another way.
    const int code = control.reply["failure"]["code"];
    if (wrapper.calls.first_failure() != code || (failure && failure->code == code)) return;
    if (failure) return fail_with(failure->symptom(status_name(code)), failure->text());
    if (request["op"] != "get_info") fail_with({Symptom::Kind::accepted, status_name(code), "success"});
  } else if (failure) {
    fail_with(failure->symptom("success"), failure->text());
  } else {
    const auto earlier_symptoms = symptom_count();
    if (request["form"] == "default") compare_calls(wrapper.calls, control.calls);
    expect_waiting(request, wrapper.calls);
    if (symptom_count() == earlier_symptoms) compare_values(request, wrapper, control);
  }
}

void follow(const Json& request, const Json& reply, const std::optional<Failure>& failure) {
  const bool releases = request["op"] == "release";
  const Done wrapper{reply, releases ? Calls() : Calls(trial().latest_calls)};
  const bool injected = std::ranges::any_of(wrapper.calls.all(), &Call::injected);
  if (injected) twin.compares = false;
  if (injected && failure) return;
  const auto control = repeat_in_c(request);
  const bool answered = control.reply.contains("value") || control.reply.contains("failure");
  const auto earlier_symptoms = symptom_count();
  if (twin.compares && answered && !releases) compare(request, wrapper, control, failure);
  // What follows from a fault would show as further ones.
  if (symptom_count() > earlier_symptoms && request["op"] != "get_info") twin.compares = false;
  if (failure) drop_in_c(request);
  if (failure.has_value() == control.reply.contains("value") && request["op"] != "get_info") twin.compares = false;
}

}  // namespace

void start_twins() { Trial::follower = follow; }

}  // namespace clcompat::explore
