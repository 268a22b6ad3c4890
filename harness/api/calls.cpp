#include "api/calls.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <map>
#include <set>

#include "api/history.hpp"
#include "opencl/functions.hpp"
#include "opencl/queries.hpp"
#include "protocol/hex.hpp"
#include "session/endings.hpp"

namespace clcompat {
namespace {

using Sentences = std::vector<std::string>;

const record::FunctionRecord& record_of(const Call& call) { return *record::find_function(call.name); }

std::vector<std::uint64_t> handles_passed(const Call& call) {
  std::vector<std::uint64_t> handles;
  for (const auto& parameter : record_of(call).parameters) {
    if (parameter.is_counted())
      handles.insert(handles.end(), call.args[parameter.name].begin(), call.args[parameter.name].end());
  }
  return handles;
}

// A query may return an object that another keeps alive, after the wrapper's own last release.
std::optional<std::uint64_t> handle_answered(const Call& call) {
  if (!call.answer || call.answer->size() != 2 * sizeof(std::uint64_t)) return std::nullopt;
  const auto* query = find_query(call.args.value("param_name", 0U));
  if (query == nullptr || query->type != "handle") return std::nullopt;
  std::uint64_t handle = 0;
  std::memcpy(&handle, from_hex(*call.answer).data(), sizeof handle);
  return handle;
}

// Follows the references that the wrapper holds, call by call.
class Ledger {
 public:
  explicit Ledger(const std::vector<Call>& calls) {
    for (const auto& call : calls) enter(call);
    for (const auto& [handle, account] : accounts_) close(account);
    std::ranges::stable_sort(faults, {}, [](const Symptom& fault) {
      return std::tuple(fault.kind != Symptom::Kind::use_after_release, fault.kind == Symptom::Kind::leak,
                        fault.subject);
    });
  }

  std::vector<Symptom> faults;

 private:
  struct Account {
    int references = 0;
    std::string maker;  // empty for an object from before these calls
    std::string last_change;
    bool borrowed = false;
  };

  void enter(const Call& call) {
    for (const auto handle : handles_passed(call)) {
      const auto found = accounts_.find(handle);
      if (found == accounts_.end() || is_release(call)) continue;
      const auto& account = found->second;
      if (!account.maker.empty() && account.references <= 0 && !account.borrowed) {
        add(Symptom::Kind::use_after_release, account, "no use after the last release", "a use in " + call.name);
      }
    }
    if (const auto handle = handle_answered(call); handle && accounts_.contains(*handle))
      accounts_[*handle].borrowed = true;
    for (const auto handle : call.made) {
      close(accounts_[handle]);  // the driver reuses addresses
      accounts_[handle] = {1, call.name, call.name};
    }
    if (call.name == "clEnqueueSVMFree" && call.status == CL_SUCCESS && call.args["pfn_free_func"] == 0) {
      for (const std::uint64_t pointer : call.args["svm_pointers"]) {
        --accounts_[pointer].references;
        accounts_[pointer].last_change = call.name;
      }
    }
    // A release that was made to fail still gave up the reference, as far as the wrapper can help it.
    if ((is_retain(call) && call.status == CL_SUCCESS) || is_release(call)) {
      const std::uint64_t handle = call.args.at(record_of(call).parameters.back().name);
      if (handle == 0 || (call.name.ends_with("Device") && !accounts_.contains(handle))) return;
      accounts_[handle].references += record_of(call).counts;
      accounts_[handle].last_change = call.name;
    }
  }

  void close(const Account& account) {
    if (account.references == 0) return;
    const bool leaks = account.references > 0;
    add(leaks ? Symptom::Kind::leak : Symptom::Kind::over_release, account, "one release of each reference",
        fmt::format("{} too {}", std::abs(account.references), leaks ? "few" : "many"));
  }

  void add(Symptom::Kind kind, const Account& account, const std::string& expected, const std::string& got) {
    const bool older = account.maker.empty();
    faults.push_back(
        {.kind = kind,
         .expected = expected,
         .got = got,
         .subject = older ? "an older object, last in " + account.last_change : "the result of " + account.maker,
         .facts = {{"call", older ? account.last_change : account.maker}}});
  }

  std::map<std::uint64_t, Account> accounts_;
};

Sentences in_sentences(const std::vector<Symptom>& faults) {
  Sentences sentences;
  for (const auto& fault : faults)
    sentences.push_back(fmt::format("{}: {}, not {}", fault.subject, fault.got, fault.expected));
  return sentences;
}

}  // namespace

bool is_release(const Call& call) { return record_of(call).counts < 0; }
bool is_retain(const Call& call) { return record_of(call).counts > 0; }
bool is_query(const Call& call) { return call.name.starts_with("clGet"); }

std::vector<Call> Calls::named(const std::string& name) const {
  std::vector<Call> found;
  std::ranges::copy_if(calls_, std::back_inserter(found), [&](const Call& call) { return call.name == name; });
  return found;
}

nlohmann::json Calls::sent_to(const std::string& name) const {
  const auto found = named(name);
  if (!found.empty()) return found.back().args;
  fail_with({.kind = Symptom::Kind::wrong_call,
             .expected = "a call",
             .got = "none",
             .subject = name,
             .facts = {{"call", name}, {"count", 1}}});
  throw Stopped{};
}

std::optional<int> Calls::first_failure() const {
  std::optional<int> of_query;
  for (const auto& call : calls_) {
    if (call.status == CL_SUCCESS) continue;
    if (!is_query(call)) return call.status;
    if (!of_query) of_query = call.status;
  }
  return of_query;
}

Sentences Calls::newer_than_profile() const {
  std::set<std::string> found;
  for (const auto& call : calls_) {
    if (call.too_new) found.insert(fmt::format("calls {}, which needs OpenCL {}", call.name, *call.too_new));
  }
  return {found.begin(), found.end()};
}

std::vector<Symptom> Calls::reference_faults(std::optional<Symptom::Kind> only) const {
  auto faults = Ledger(calls_).faults;
  std::erase_if(faults, [&](const Symptom& fault) { return fault.kind != only.value_or(fault.kind); });
  for (auto& fault : faults) fault.where.when = injected_in(calls_);
  return faults;
}

Sentences Calls::leaks() const { return in_sentences(reference_faults(Symptom::Kind::leak)); }
Sentences Calls::over_releases() const { return in_sentences(reference_faults(Symptom::Kind::over_release)); }
Sentences Calls::uses_after_release() const { return in_sentences(reference_faults(Symptom::Kind::use_after_release)); }
Sentences Calls::imbalances() const { return in_sentences(reference_faults()); }

}  // namespace clcompat
