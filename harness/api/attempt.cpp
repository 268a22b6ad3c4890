#include "api/attempt.hpp"

#include "api/trial.hpp"
#include "opencl/statuses.hpp"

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

Symptom Failure::symptom(const std::string& expected) const {
  const auto without_code = type == "compiler" ? "a compile error" : type + " without an OpenCL code";
  return {expected == "success" ? Symptom::Kind::refused : Symptom::Kind::wrong_status,
          expected,
          code ? status_name(*code) : without_code,
          "",
          where,
          call};
}

Symptom Attempt::symptom(const std::string& expected) const {
  return failure ? failure->symptom(expected) : Symptom{Symptom::Kind::accepted, expected, "success", "", where};
}

Failure Attempt::failed() const {
  if (failure) return *failure;
  fail_with(symptom("a failure"));
  throw Stopped{};
}

Attempt attempt(const Action& action) {
  const auto earlier_calls = trial().calls.size();
  const auto earlier_warnings = trial().warnings.size();
  const auto earlier_values = trial().values.size();
  const auto earlier_operations = trial().history.size();
  Attempt result;
  try {
    action();
  } catch (const Failure& failure) {
    result.failure = failure;
  }
  result.where = result.failure ? result.failure->where : trial().history.likeliest_after(earlier_operations);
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

void skip(Lack lack, const std::string& reason) { throw Skipped{lack, reason, lack == Lack::wrapper}; }
void note(const std::string& text) { trial().note = text; }
void because(const std::string& cause) { trial().cause = cause; }

void expect_none(const std::vector<std::string>& problems, const std::string& expected) {
  for (const auto& problem : problems) fail_with({Symptom::Kind::other, expected, problem});
}

}  // namespace clcompat
