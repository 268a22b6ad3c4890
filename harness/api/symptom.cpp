#include "api/symptom.hpp"

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <array>
#include <charconv>

#include "api/trial.hpp"

namespace clcompat {
namespace {

std::string without_addresses(std::string text) {
  constexpr std::string_view mask = "an address";
  constexpr const char* digits = "0123456789";
  for (auto at = text.find_first_of(digits); at != std::string::npos; at = text.find_first_of(digits, at)) {
    std::uint64_t number = 0;
    const std::size_t length = std::from_chars(&text[at], text.data() + text.size(), number).ptr - &text[at];
    if (trial().is_address(number)) {
      text.replace(at, length, mask);
    } else {
      at += length;
    }
  }
  const auto folder = cache_folder().string();
  for (auto at = text.find(folder); at != std::string::npos; at = text.find(folder, at + 1)) {
    text.replace(at, folder.size(), "CACHE");
  }
  return text;
}

}  // namespace

nlohmann::json as_json(const Symptom& symptom) {
  static constexpr std::array kinds{"refused",      "accepted",   "wrong_status", "wrong_data",   "wrong_value",
                                    "wrong_call",   "newer_call", "leak",         "over_release", "use_after_release",
                                    "poor_message", "warning",    "crash",        "timeout",      "other"};
  return {{"kind", kinds.at(static_cast<std::size_t>(symptom.kind))},
          {"operation", symptom.where.operation},
          {"form", symptom.where.form == "default" ? "" : symptom.where.form},
          {"when", symptom.where.when},
          {"subject", symptom.subject},
          {"expected", symptom.expected},
          {"got", symptom.got},
          {"call", symptom.call},
          {"cause", symptom.cause}};
}

Symptom checking::completed(Symptom symptom) {
  if (symptom.where.operation.empty()) symptom.where = trial().history.latest();
  if (symptom.subject.empty()) symptom.subject = symptom.where.query;
  symptom.cause = trial().cause;
  symptom.expected = without_addresses(symptom.expected);
  symptom.got = without_addresses(symptom.got);
  return symptom;
}

std::string checking::announce(Symptom symptom, const std::string& detail) {
  const auto& kept = trial().announced.emplace(completed(std::move(symptom)));
  return fmt::format("Expected: {}{}\n  Actual: {}{}", kept.expected,
                     kept.subject.empty() ? "" : " for " + kept.subject, kept.got, detail.empty() ? "" : "\n" + detail);
}

void fail_with(Symptom symptom, const std::string& detail, const char* file, int line) {
  GTEST_MESSAGE_AT_(file, line, checking::announce(std::move(symptom), detail).c_str(),
                    testing::TestPartResult::kNonFatalFailure);
}

void expect_that(bool holds, const Symptom& otherwise, const std::string& detail, const char* file, int line) {
  if (!holds) fail_with(otherwise, detail, file, line);
}

}  // namespace clcompat
