// What a case came to, and what the observed calls say about whose fault that is.
#pragma once

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "api/registry.hpp"
#include "api/trial.hpp"

namespace clcompat {

struct Verdict {
  Outcome outcome = Outcome::pass;
  std::string message{};
  std::optional<Lack> lack{};
  bool simulated = false;
  bool observed = false;  // as in Skipped
  std::vector<Symptom> symptoms{};
  std::string suspect{};  // "wrapper", "driver", or empty where the calls do not tell
  std::vector<std::string> calls{};
  std::set<std::string> operations{};
  Json steps{};
};

Verdict failed_check(const Test& test, const Trial& trial, const Symptom& symptom, const std::string& message);
Verdict unexpected_failure(const Trial& trial, const Failure& failure);
Verdict lost_adapter(const Test& test, const Trial* trial, const Lost& lost);

Json as_event(const Test& test, const Verdict& verdict, double seconds);

}  // namespace clcompat
