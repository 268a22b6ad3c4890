#include "api/own_checks.hpp"

#include <algorithm>
#include <array>
#include <fstream>
#include <stdexcept>

#include "api/contract.hpp"
#include "api/registry.hpp"
#include "api/target.hpp"
#include "api/trial.hpp"
#include "api/words.hpp"

namespace clcompat {
namespace {

// Oclgrind writes what it sees in a kernel to the process's output. With one thread, it sees the same each time.
Environment watching_kernels() { return {{"OCLGRIND_DATA_RACES", "1"}, {"OCLGRIND_NUM_THREADS", "1"}}; }

constexpr auto kernel_faults = std::to_array<std::pair<const char*, const char*>>({
    {"\nInvalid read of size", "a read out of bounds"},
    {"\nInvalid write of size", "a write out of bounds"},
    {" exceeds static array size", "an index past an array's end"},
    {" data race at ", "a data race"},
    {"\nWork-group divergence", "a barrier that some work-items miss"},
});

void expect_sound_kernels(const std::string& output) {
  constexpr std::size_t shown = 700;
  for (const auto& [phrase, fault] : kernel_faults) {
    const auto at = output.find(phrase);
    if (at == std::string::npos) continue;
    fail_with({Symptom::Kind::other, "no stray access or race", fault, "its kernels"},
              "Oclgrind says:" + output.substr(std::min(at, output.rfind('\n', at)), shown));
    trial().session()->process().kill();  // Oclgrind falls silent after 1,000 reports.
  }
}

// A wrapper may keep contexts, queues, programs and kernels in its caches, and drop those of earlier checks.
void expect_references_balanced() {
  for (const auto& fault : Calls(trial().calls).reference_faults()) {
    const auto names = [&](const char* part) { return fault.subject.find(part) != std::string::npos; };
    const bool cached = std::ranges::any_of(std::array{"Context", "Queue", "Program", "CreateKernel"}, names);
    if (!names("an older object") && !(cached && fault.kind == Symptom::Kind::leak)) fail_with(fault);
  }
}

void judge_observation(const Json& seen) {
  if (seen.contains("argument"))
    return expect_sent(calls(), seen.at("call"), {{seen.at("argument"), seen.at("value")}});
  if (seen.contains("call")) return expect_call_count(calls(), seen.at("call"), seen.at("count"));
  const auto kind = seen.at("data") ? Symptom::Kind::wrong_data : Symptom::Kind::wrong_value;
  fail_with({kind, seen.at("expected"), seen.at("got"), seen.at("subject")}, seen.value("detail", ""));
}

void run_own_check(const Json& check) {
  if (!check.at("inject").empty()) trial().session()->layer().inject_as_written(check["inject"]);
  auto request = check.at("request");
  request["platform"] = target_place().platform;
  request["device"] = target_place().device;
  const auto result = attempt([&] { trial().perform("run_check", request); });
  const auto output = trial().session()->process().output();

  if (result.failure) {
    expect_sound_kernels(output);
    throw Failure(*result.failure);
  }
  const auto& report = result.values.front();
  if (report.at("compared") == 0) throw std::logic_error("the check compared nothing");
  for (const auto& seen : report.at("observations")) judge_observation(seen);
  expect_sound_kernels(output);
  expect_no_warning(result);
  expect_no_newer_call(result.calls);
  if (check.at("counts_references")) expect_references_balanced();
}

}  // namespace

void add_own_checks(const std::filesystem::path& listing) {
  const auto listed = Json::parse(std::ifstream(listing));
  for (const auto& check : listed.at("checks")) {
    Test test{.group = check.at("group"), .name = check.at("name"), .file = __FILE__, .line = __LINE__};
    test.traits = combine({rules(check.at("rules")), wrapper_only()});
    test.traits.fresh_process = check.at("fresh_process");
    for (const std::string need : check.at("needs")) test.traits.needs.push_back(need_called(need));
    if (!check.at("profile").is_null()) test.profile = check["profile"];
    test.program = {listed.at("command"), watching_kernels(), listed.at("defect")};
    for (const auto& [name, value] : check.at("environment").items()) test.program->environment[name] = value;
    test.body = [check] { run_own_check(check); };
    add_test(std::move(test));
  }
}

}  // namespace clcompat
