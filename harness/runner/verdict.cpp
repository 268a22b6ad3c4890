#include "runner/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <sstream>

namespace clcompat {
namespace {

constexpr std::size_t shown_calls = 10;
constexpr std::size_t max_message_size = 4000;

// The releases with which a case ends would push out the calls that matter.
std::vector<std::string> last_calls(const Trial& trial, bool with_clean_up) {
  auto calls = trial.calls.size() < trial.latest_calls.size() ? trial.latest_calls : trial.calls;
  while (!with_clean_up && !calls.empty() && is_release(calls.back()) && calls.back().status == 0) calls.pop_back();
  std::vector<std::string> lines;
  for (auto index = calls.size() - std::min(calls.size(), shown_calls); index < calls.size(); ++index) {
    lines.push_back(layer::describe(calls[index]));
  }
  return lines;
}

bool relayed_faithfully(const Trial& trial) {
  if (!trial.latest_failure) return !Calls(trial.latest_calls).first_failure();
  return trial.origin_of(*trial.latest_failure) != nullptr;
}

}  // namespace

Verdict failed_check(const Test& test, const Trial& trial, const Symptom& symptom, const std::string& message) {
  const bool contract = test.traits.rules.front().starts_with("wrapper.");
  std::string suspect = contract || !relayed_faithfully(trial) ? "wrapper" : "driver";
  // A wrong number from the wrapper's own kernel may as well come from the driver's compiler.
  if (test.traits.wrapper_kernels && !trial.latest_failure) suspect = "";
  // An own check has no control, so only the calls and warnings, which are the wrapper's doing, tell whose fault it is.
  using enum Symptom::Kind;
  if (test.program && (symptom.kind == wrong_data || symptom.kind == wrong_value)) suspect = "";
  return {.outcome = Outcome::fail,
          .message = message,
          .symptoms = {symptom},
          .suspect = suspect,
          .calls = last_calls(trial, contract)};
}

Verdict unexpected_failure(const Trial& trial, const Failure& failure) {
  const auto* origin = trial.origin_of(failure);
  // A real driver's refusal of a call that the control did not make may be right or wrong.
  const bool wrappers_own = origin == nullptr || origin->refused || origin->too_new;
  std::ostringstream got;
  got << failure;
  return {.outcome = Outcome::fail,
          .message = fmt::format("Expected: {} succeeds\n  Actual: {}", failure.operation, got.str()),
          .symptoms = {checking::completed(failure.symptom("success"))},
          .suspect = wrappers_own ? "wrapper" : "",
          .calls = last_calls(trial, false)};
}

Verdict lost_adapter(const Test& test, const Trial* trial, const Lost& lost) {
  Verdict verdict{.outcome = lost.outcome};
  const bool hangs = lost.outcome == Outcome::timeout;
  Symptom symptom{hangs ? Symptom::Kind::timeout : Symptom::Kind::crash, "a reply",
                  hangs ? "a hang" : fmt::format("a crash ({})", lost.how)};
  std::string where;
  if (trial != nullptr && !(trial->calls.empty() && trial->latest_calls.empty())) {
    verdict.calls = last_calls(*trial, true);
    const auto& calls = trial->latest_calls;
    const auto open = std::ranges::find_if(calls, [](const auto& call) { return !call.returned; });
    const bool misused = !Calls(trial->calls).uses_after_release().empty();
    where = open == calls.end() ? " outside the driver" : " in " + open->name;
    if (open != calls.end()) symptom.call = open->name;
    verdict.suspect = open == calls.end() || misused ? "wrapper" : "driver";
    // On a CPU, a miscompiled kernel corrupts the heap, and the process may then fall anywhere.
    if (test.traits.wrapper_kernels && lost.outcome == Outcome::crash && open == calls.end()) verdict.suspect = "";
    if (test.program && !misused) verdict.suspect = "";
  }
  verdict.message = fmt::format("Expected: a reply\n  Actual: {}{}", lost.what, where.empty() ? "" : "," + where);
  if (trial != nullptr && !trial->cause.empty()) verdict.message += "\n   While: " + trial->cause;
  if (!lost.output.empty()) verdict.message += "\nIts last output:\n" + lost.output;
  symptom.where = trial != nullptr ? trial->history.last() : Whereabouts{};
  if (symptom.where.operation.empty()) symptom.where.operation = "start";
  if (lost.outcome != Outcome::error) verdict.symptoms = {trial != nullptr ? checking::completed(symptom) : symptom};
  return verdict;
}

Json as_event(const Test& test, const Verdict& verdict, double seconds) {
  static constexpr std::array outcomes{"pass", "fail", "crash", "timeout", "skip", "error"};
  static constexpr std::array lacks{"device", "wrapper", "adapter", "loader"};
  Json event{{"event", "result"},
             {"test", test.id()},
             {"outcome", outcomes.at(static_cast<std::size_t>(verdict.outcome))},
             {"seconds", seconds},
             {"message", verdict.message.substr(0, max_message_size)},
             {"simulated", verdict.simulated}};
  if (verdict.lack) event["lack"] = lacks.at(static_cast<std::size_t>(*verdict.lack));
  if (verdict.observed) event["observed"] = true;
  for (const auto& symptom : verdict.symptoms) event["symptoms"].push_back(as_json(symptom));
  if (!verdict.suspect.empty() && verdict.outcome != Outcome::error) event["suspect"] = verdict.suspect;
  if (!verdict.calls.empty()) event["calls"] = verdict.calls;
  if (!verdict.operations.empty()) event["operations"] = verdict.operations;
  if (options().transcript) event["steps"] = verdict.steps.is_null() ? Json::array() : verdict.steps;
  return event;
}

}  // namespace clcompat
