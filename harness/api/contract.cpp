#include "api/contract.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <sstream>

#include "api/trial.hpp"
#include "api/words.hpp"
#include "opencl/statuses.hpp"

namespace clcompat {
namespace {

Symptom of_call(const std::string& call, const std::string& subject, const std::string& expected,
                const std::string& got) {
  const auto where = trial().history.with_call([&](const Call& each) { return each.name == call; });
  return {Symptom::Kind::wrong_call, expected, got, subject, where, "", "", {{"call", call}}};
}

std::string times(std::size_t count) { return fmt::format("{} call{}", count, count == 1 ? "" : "s"); }

}  // namespace

void expect_sent(const Calls& seen, const std::string& call, const Sent& arguments) {
  auto sent = seen.sent_to(call);
  for (const auto& [name, expected] : arguments) {
    auto symptom = of_call(call, fmt::format("{} of {}", name, call), checking::json_in_words(expected),
                           checking::json_in_words(sent[name]));
    if (expected.is_number_unsigned() && trial().is_address(expected)) {
      symptom.expected = "the object that was named";
      symptom.got = "another";
    }
    symptom.facts["argument"] = name;
    expect_that(sent[name] == expected, symptom);
  }
}

void expect_of_call(bool holds, const std::string& call, const std::string& expected, const std::string& got,
                    const std::string& detail) {
  if (!holds) fail_with(of_call(call, call, expected, got), detail);
}

void expect_call_count(const Calls& seen, const std::string& call, std::size_t count) {
  const auto made = seen.named(call).size();
  auto symptom = of_call(call, call, times(count), times(made));
  symptom.facts["count"] = count;
  expect_that(made == count, symptom);
}

void expect_awaited(const Calls& seen, const std::vector<std::uint64_t>& events) {
  std::set missing(events.begin(), events.end());
  std::string command;
  for (const auto& call : seen.all()) {
    for (const char* list : {"event_wait_list", "event_list"}) {
      if (call.args.contains(list) && (command.empty() || call.name.starts_with("clEnqueue"))) command = call.name;
      for (const auto& event : call.args.value(list, Json())) missing.erase(event.get<std::uint64_t>());
    }
  }
  const auto passed_on = events.size() - missing.size();
  auto symptom = of_call(command, command.empty() ? "the wait list" : "the wait list of " + command,
                         fmt::format("the {} events that were given", events.size()),
                         passed_on == 0 ? "none of them" : fmt::format("{} of them", passed_on));
  symptom.facts["argument"] = "event_wait_list";
  expect_that(missing.empty(), symptom);
}

void expect_blocking(const Calls& seen) {
  std::string command;
  for (const auto& call : seen.all()) {
    if (call.name == "clWaitForEvents" || call.name == "clFinish") return;
    for (const auto& [name, value] : call.args.items()) {
      if (name.starts_with("blocking_") && value == CL_TRUE) return;
    }
    if (call.name.starts_with("clEnqueue")) command = call.name;
  }
  expect_of_call(false, command, "blocking or a wait", "neither");
}

void expect_no_newer_call(const Calls& seen) {
  for (const auto& call : seen.all()) {
    if (!call.too_new) continue;
    fail_with({.kind = Symptom::Kind::newer_call,
               .expected = "only calls that the device has",
               .got = fmt::format("{}, which needs OpenCL {}", call.name, *call.too_new),
               .where = trial().history.with_call([&](const Call& each) { return each.name == call.name; }),
               .call = call.name});
  }
}

void expect_no_faults(const std::vector<Symptom>& faults) {
  for (auto fault : faults) {
    const auto when = fault.where.when;
    fault.where = trial().history.with_call(
        [&](const Call& call) { return when.empty() ? call.name == fault.facts.value("call", "") : call.injected; });
    fault.where.when = when;
    fail_with(fault);
  }
}

void expect_mention(const Failure& failure, const std::string& what, const std::vector<std::string>& spellings) {
  const auto text = failure.text();
  expect_of_message(std::ranges::any_of(spellings, [&](const auto& one) { return text.find(one) != text.npos; }),
                    failure, "a failure that tells " + what, "one that does not", {{"texts", spellings}});
}

void expect_of_message(bool holds, const Failure& failure, const std::string& expected, const std::string& got,
                       const nlohmann::json& facts) {
  if (holds) return;
  std::ostringstream detail;
  detail << "It " << failure;
  fail_with(
      {.kind = Symptom::Kind::poor_message, .expected = expected, .got = got, .where = failure.where, .facts = facts},
      detail.str());
}

void expect_code_alone(const Failure& failure, int code) {
  expect_that(failure.code == code, failure.symptom(status_name(code)), failure.text());
  for (const auto& status : failure_statuses) {
    const std::string name(status.name.substr(3));
    const bool foreign =
        failure.text().find(name) != std::string::npos && status_name(code).find(name) == std::string::npos;
    expect_of_message(!foreign, failure, "a failure that names no other code", "one that names " + name);
  }
}

void expect_no_warning(const Attempt& attempt) {
  if (attempt.warnings.empty()) return;
  fail_with({Symptom::Kind::warning, "no warning", "a warning", "", attempt.where}, attempt.warnings.front());
}

}  // namespace clcompat
