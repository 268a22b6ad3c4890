#include "api/failing_calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "api/history.hpp"
#include "opencl/queries.hpp"
#include "opencl/statuses.hpp"

namespace clcompat {

namespace {

// Follows which events are known to be complete. A second wait for those can fail without harm.
bool is_needless_wait(const Call& call, std::set<std::uint64_t>& complete) {
  for (const auto event : call.made) {
    complete.erase(event);  // the driver reuses addresses
    if (call.args.value("blocking_read", 0) + call.args.value("blocking_write", 0) != 0) complete.insert(event);
  }
  if (call.name != "clWaitForEvents") return false;
  const auto known = complete.size();
  for (const auto& event : call.args["event_list"]) complete.insert(event.get<std::uint64_t>());
  return complete.size() == known;
}

}  // namespace

std::vector<Injection> each_call_failing(const Calls& calls) {
  // A loop over platforms or kernels tells nothing new after its first rounds.
  constexpr int max_repeats = 4;
  std::vector<Injection> injections;
  std::map<std::string, int> seen;
  std::set<std::uint64_t> complete;
  for (const auto& call : calls.all()) {
    // clSVMAlloc has no status to hand on.
    if (is_retain(call) || is_release(call) || call.name == "clSVMAlloc") continue;
    auto injection = failing(call.name, injected_status);
    if (call.args.contains("param_name")) injection.query = call.args["param_name"].get<cl_uint>();
    // A query fails once, so that an unchecked size query shows. Other calls keep failing, so that a retry does too.
    if (is_query(call)) injection.times = 1;
    injection.skip = seen[call_label(injection)]++;
    if (is_needless_wait(call, complete)) continue;
    if (injection.skip < max_repeats && call.status == CL_SUCCESS) injections.push_back(injection);
  }
  return injections;
}

std::string call_label(const Injection& injection) {
  if (!injection.query) return injection.call;
  const auto* query = find_query(*injection.query);
  return fmt::format("{}({})", injection.call,
                     query != nullptr ? std::string(query->name) : fmt::format("{:#x}", *injection.query));
}

std::optional<Symptom> symptom_of_mishandling(const Attempt& injected, const Attempt& clean) {
  const auto& calls = injected.calls.all();
  const auto failed = std::ranges::find_if(calls, &Call::injected);
  if (failed == calls.end()) return std::nullopt;
  const auto followed_by = [&](const char* name, std::optional<int> status) {
    return std::any_of(failed + 1, calls.end(),
                       [&](const Call& call) { return call.name == name && call.status == status; });
  };
  auto symptom = injected.symptom(status_name(injected_status));
  symptom.where.when = injected_in(calls);
  if (injected.failure) {
    if (injected.failure->code == injected_status) return std::nullopt;
    // A driver may have no log for a build that it never saw. Another case judges what a wrapper does then.
    if (followed_by("clGetProgramBuildInfo", injected.failure->code)) return std::nullopt;
    return symptom;
  }
  // A wrapper may do without an answer, or warn and take another way, if the result is the same.
  if (is_query(*failed) || !injected.warnings.empty()) {
    if (injected.values == clean.values) return std::nullopt;
    symptom.got = "success with another value";
    return symptom;
  }
  // A cache may fall back on the source.
  if (failed->name == "clCreateProgramWithBinary" && followed_by("clBuildProgram", CL_SUCCESS)) return std::nullopt;
  return symptom;
}

std::string mishandling(const Attempt& injected, const Attempt& clean) {
  const auto symptom = symptom_of_mishandling(injected, clean);
  return symptom ? "it gives " + symptom->got : "";
}

}  // namespace clcompat
