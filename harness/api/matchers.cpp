#include "api/matchers.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "opencl/statuses.hpp"
#include "runner/trial.hpp"

namespace clcompat {
namespace {

// A matcher made of a description and a test that may explain itself.
template <class Value>
struct Described {
  using is_gtest_matcher = void;

  bool MatchAndExplain(const Value& value, std::ostream* out) const {
    std::string explanation;
    const bool matches = test(value, explanation);
    if (out != nullptr) *out << explanation;
    return matches;
  }
  void DescribeTo(std::ostream* out) const { *out << description; }
  void DescribeNegationTo(std::ostream* out) const { *out << "anything but: " << description; }

  std::string description;
  std::function<bool(const Value&, std::string&)> test;
};

testing::Matcher<const Bytes&> bytes_matcher(const std::string& description, const Bytes& expected) {
  return Described<Bytes>{description, [=](const Bytes& got, std::string& why) {
                            const auto [theirs, ours] = std::ranges::mismatch(got, expected);
                            if (got.size() != expected.size()) {
                              why = fmt::format("which is {} bytes", got.size());
                            } else if (theirs != got.end()) {
                              why = fmt::format("whose byte {} is {:#04x}, not {:#04x}", theirs - got.begin(), *theirs,
                                                *ours);
                            }
                            return why.empty();
                          }};
}

}  // namespace

testing::Matcher<const Attempt&> Succeeds() {
  return Described<Attempt>{"succeeds", [](const Attempt& attempt, std::string&) { return !attempt.failure; }};
}

testing::Matcher<const Attempt&> Fails() {
  return Described<Attempt>{"fails", [](const Attempt& attempt, std::string&) { return attempt.failure.has_value(); }};
}

testing::Matcher<const Attempt&> FailsWith(const std::vector<int>& codes) {
  std::vector<std::string> names(codes.size());
  std::ranges::transform(codes, names.begin(), status_name);
  return Described<Attempt>{fmt::format("fails with {}", fmt::join(names, " or ")),
                            [=](const Attempt& attempt, std::string&) {
                              if (!attempt.failure) return false;
                              const auto code = attempt.failure->code;
                              if (code && std::ranges::count(codes, *code) > 0) return true;
                              const bool observed = trial().session()->layer().active();
                              return observed ? !attempt.calls.first_failure() : !code;
                            }};
}

testing::Matcher<const Bytes&> IsBytes(const Bytes& expected) {
  constexpr std::size_t shown = 16;
  const auto start = to_hex(std::span(expected).first(std::min(shown, expected.size())));
  return bytes_matcher(fmt::format("{} bytes, starting {}", expected.size(), start), expected);
}

testing::Matcher<const Bytes&> IsRuns(const std::vector<Run>& runs) {
  Bytes expected;
  std::vector<std::string> parts;
  for (const auto& run : runs) {
    expected.insert(expected.end(), run.length, run.value);
    parts.push_back(fmt::format("{} bytes of {:#04x}", run.length, run.value));
  }
  return bytes_matcher(fmt::format("{}", fmt::join(parts, ", then ")), expected);
}

}  // namespace clcompat
