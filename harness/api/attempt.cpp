#include "api/attempt.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "opencl/statuses.hpp"
#include "runner/trial.hpp"

namespace clcompat {
namespace {

template <class Item>
std::vector<Item> after(const std::vector<Item>& items, std::size_t count) {
  return {items.begin() + static_cast<std::ptrdiff_t>(count), items.end()};
}

}  // namespace

std::ostream& operator<<(std::ostream& out, const Failure& failure) {
  constexpr std::size_t shown = 500;
  out << "fails with " << (failure.code ? status_name(*failure.code) : "no OpenCL code") << " (" << failure.type;
  if (!failure.message.empty()) out << ": " << failure.message.substr(0, shown);
  return out << ")";
}

std::ostream& operator<<(std::ostream& out, const Attempt& attempt) {
  if (attempt.failure) {
    out << *attempt.failure;
  } else {
    out << "succeeds";
  }
  const auto status = attempt.calls.first_failure();
  if (status && (!attempt.failure || attempt.failure->code != status))
    out << ", after the driver gave " << status_name(*status);
  return out;
}

Failure Attempt::failed() const {
  if (!failure) ADD_FAILURE() << "Expected: fails\n  Actual: " << *this;
  return failure.value_or(Failure{});
}

Attempt attempt(const Action& action) {
  const auto earlier_calls = trial().calls.size();
  const auto earlier_warnings = trial().warnings.size();
  const auto earlier_values = trial().values.size();
  Attempt result;
  try {
    action();
  } catch (const Failure& failure) {
    result.failure = failure;
  }
  result.calls = Calls(after(trial().calls, earlier_calls));
  result.warnings = after(trial().warnings, earlier_warnings);
  result.values = after(trial().values, earlier_values);
  return result;
}

Calls calls() {
  trial().require_layer();
  return Calls(trial().calls);
}

Calls observe(const Action& action) {
  trial().require_layer();
  const auto earlier = trial().calls.size();
  action();
  return Calls(after(trial().calls, earlier));
}

void with_form(const std::string& operation, const std::string& form, const Action& action) {
  const auto before = trial().form_of(operation);
  trial().forms[operation] = form;
  try {
    action();
  } catch (const Failure&) {
    trial().forms[operation] = before;
    throw;
  }
  trial().forms[operation] = before;
}

std::string form_of(const std::string& operation) { return trial().form_of(operation); }

void skip(Lack lack, const std::string& reason) { throw Skipped{lack, reason}; }
void note(const std::string& text) { trial().note = text; }
void because(const std::string& cause) { trial().cause = cause; }

void expect_none(const std::vector<std::string>& problems, const std::string& expected) {
  if (problems.empty()) return;
  because(problems.front());
  ADD_FAILURE() << fmt::format("Expected: {}\n  Actual: {}", expected, fmt::join(problems, ";\n          "));
  because("");
}

}  // namespace clcompat
