#include "explore/comparison.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>
#include <set>
#include <sstream>

#include "api/case.hpp"
#include "api/scene.hpp"
#include "api/trial.hpp"
#include "api/words.hpp"
#include "explore/twin.hpp"
#include "opencl/statuses.hpp"

namespace clcompat::explore {
namespace {

// The arguments that have one right spelling. The caller's zero or null may be filled in by a wrapper.
bool must_pass_unchanged(const Json& request, const std::string& name, const Json& value) {
  static const std::set<std::string> always{"size",
                                            "offset",
                                            "src_offset",
                                            "dst_offset",
                                            "origin",
                                            "src_origin",
                                            "dst_origin",
                                            "region",
                                            "buffer_origin",
                                            "host_origin",
                                            "pattern",
                                            "map_flags",
                                            "buffer_create_info",
                                            "num_mem_objects",
                                            "image_type",
                                            "device_type",
                                            "work_dim",
                                            "global_work_size",
                                            "local_work_size",
                                            "num_input_programs",
                                            "num_input_headers",
                                            "execution_status",
                                            "command_exec_callback_type"};
  static const std::set<std::string> if_given{"global_work_offset", "alignment", "flags"};
  // Anything but a plain value is an address.
  if (name == "arg_value") return request.value("arg", Json::object()).contains("value");
  if (name.starts_with("arg_")) return request["op"] != "launch";
  const bool given = !value.is_null() && value != 0;
  return always.contains(name) || (given && (if_given.contains(name) || name.ends_with("_pitch")));
}

Names words_of(const Json& options) {
  std::istringstream text(options.is_string() ? options.get<std::string>() : "");
  return {std::istream_iterator<std::string>(text), {}};
}

// A wrapper may add folders and macros of its own, but nothing that tells the compiler what to do.
void compare_options(const Call& sent, const Call& in_c) {
  const auto given = words_of(in_c.args["options"]);
  auto next = given.begin();
  for (const auto& word : words_of(sent.args["options"])) {
    if (next != given.end() && word == *next) {
      ++next;
    } else if (word.starts_with("-cl-")) {
      return expect_of_call(false, sent.name, "the caller's options", "another", word);
    }
  }
  expect_of_call(next == given.end(), sent.name, "the caller's options", "only some", sent.args["options"].dump());
}

// A wrapper may add lines of its own, as one that defeats the driver's cache does.
void compare_sources(const Call& sent, const Call& in_c) {
  const std::string source = sent.args["strings"];
  const bool is_whole = source.find(in_c.args["strings"].get<std::string>()) != std::string::npos;
  expect_of_call(is_whole, sent.name, "the caller's source", "another", source);
}

void compare_calls(const Json& request, const Calls& sent, const Calls& in_c) {
  const auto earlier_symptoms = symptom_count();
  const bool same_way = request["form"] == "default" || (request["op"] == "launch" && request["form"] != "task");
  for (const auto& call : in_c.all()) {
    const auto twins = sent.named(call.name);
    if (twins.empty() || symptom_count() > earlier_symptoms) continue;
    if (call.args.contains("options")) compare_options(twins.back(), call);
    if (call.args.contains("strings")) compare_sources(twins.back(), call);
    // A list is asked for twice, for its length and its items.
    if (!same_way || (!is_query(call) && twins.size() + in_c.named(call.name).size() != 2)) continue;
    for (const auto& [name, value] : call.args.items()) {
      if (symptom_count() == earlier_symptoms && must_pass_unchanged(request, name, value))
        expect_sent(sent, call.name, {{name, value}});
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

// The answers that the caller's own requests decide. In others, such as times and counts, two processes may differ.
bool follows_from_requests(cl_uint query) {
  static const std::set<cl_uint> queries{CL_QUEUE_PROPERTIES,
                                         CL_EVENT_COMMAND_TYPE,
                                         CL_SAMPLER_NORMALIZED_COORDS,
                                         CL_SAMPLER_ADDRESSING_MODE,
                                         CL_SAMPLER_FILTER_MODE,
                                         CL_IMAGE_FORMAT,
                                         CL_IMAGE_WIDTH,
                                         CL_IMAGE_HEIGHT,
                                         CL_MEM_OFFSET};
  return queries.contains(query);
}

void compare_answers(const Json& query, const Done& wrapper, const Done& control) {
  if (query["type"] == "handle" || query["type"] == "handles" || query["type"] == "pointer") return;
  // A wrapper that answers from its memory never meets an odd answer.
  if (twin.injection && (wrapper.calls.named(query["function"]).empty() || !twin.compares_data)) return;
  const auto told = raw_answer(wrapper.calls, query);
  if (told && told != raw_answer(control.calls, query) && !follows_from_requests(query["code"])) return;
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

// A wrapper may refuse in its own terms, or find another way.
void compare_failures(const Json& request, const Done& wrapper, int code, const std::optional<Failure>& failure) {
  if (wrapper.calls.first_failure() != code) return;
  if (!failure) {
    if (request["op"] != "get_info") fail_with({Symptom::Kind::accepted, status_name(code), "success"});
    return;
  }
  // A driver may have no log for a build that it never saw. A case judges what a wrapper does then.
  const auto log_queries = wrapper.calls.named("clGetProgramBuildInfo");
  if (!log_queries.empty() && log_queries.back().status != CL_SUCCESS) return;
  expect_code_alone(*failure, code);
  if (!failure->log_entries.is_null())
    expect_of_message(failure->log_entries <= 1, *failure, "1 log for 1 device", failure->log_entries.dump());
}

}  // namespace

int symptom_count() {
  const auto* test = testing::UnitTest::GetInstance()->current_test_info();
  return test == nullptr ? 0 : test->result()->total_part_count();
}

void compare(const Json& request, const Done& wrapper, const Done& control, const std::optional<Failure>& failure) {
  expect_no_newer_call(wrapper.calls);
  const bool refused_in_c = control.reply.contains("failure");
  if (failure && !refused_in_c) return fail_with(failure->symptom("success"), failure->text());
  const auto earlier_symptoms = symptom_count();
  compare_calls(request, wrapper.calls, control.calls);
  if (refused_in_c) return compare_failures(request, wrapper, control.reply["failure"]["code"], failure);
  expect_waiting(request, wrapper.calls);
  if (symptom_count() == earlier_symptoms) compare_values(request, wrapper, control);
}

}  // namespace clcompat::explore
