// Running steps that may fail, and watching what the wrapper does in them.
#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <string>
#include <vector>

#include "api/calls.hpp"
#include "api/symptom.hpp"
#include "session/endings.hpp"

namespace clcompat {

using Action = std::function<void()>;

// A failure as the wrapper gave it. Every operation throws this; outside TRY it fails the case.
struct Failure {
  std::string operation{};
  std::string type{};
  std::string message{};
  std::optional<int> code{};
  std::string routine{};
  std::string log{};
  nlohmann::json log_entries{};  // null unless the wrapper gives the log as a list
  nlohmann::json value{};
  Whereabouts where{};
  std::string call{};  // the OpenCL call whose error it is, if one was seen

  // All that a user could read of it.
  [[nodiscard]] std::string text() const { return type + " " + routine + " " + message + " " + log; }
  // The wrapper returns status codes, which by design carry nothing else.
  [[nodiscard]] bool is_bare_status() const { return type == "status" && message.empty(); }
  [[nodiscard]] Symptom symptom(const std::string& expected) const;
};

struct Attempt {
  std::optional<Failure> failure;
  std::vector<std::string> warnings;
  std::vector<nlohmann::json> values;  // of each operation that succeeded
  Calls calls;                         // none where the loader ignores layers
  Whereabouts where{};

  // The failure. If there was none, the case fails and ends.
  [[nodiscard]] Failure failed() const;
  [[nodiscard]] Symptom symptom(const std::string& expected) const;
};

std::ostream& operator<<(std::ostream& out, const Failure& failure);
std::ostream& operator<<(std::ostream& out, const Attempt& attempt);

Attempt attempt(const Action& action);
#define TRY(...) ::clcompat::attempt([&] { __VA_ARGS__; })

// The OpenCL calls of the case so far, or of one action. Both skip the case where the loader ignores layers.
Calls calls();
Calls observe(const Action& action);

// Runs the action with `operation` in this form, whatever the case's own is.
void with_form(const std::string& operation, const std::string& form, const Action& action);
std::string form_of(const std::string& operation);

[[noreturn]] void skip(Lack lack, const std::string& reason);
// The message of a pass.
void note(const std::string& text);
// Names the cause of the failures that follow. Points of a sweep with one cause become one finding.
void because(const std::string& cause);
// Fails the case for each of the problems. The checks of contract.hpp say more, where one fits.
void expect_none(const std::vector<std::string>& problems, const std::string& expected);

}  // namespace clcompat
