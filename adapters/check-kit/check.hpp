// What an own check in C++ is written with: its device's place, and comparisons that note a difference and go on.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <sstream>
#include <string>
#include <type_traits>
#include <vector>

namespace checks {

struct Difference {
  bool data;
  std::string subject, expected, got, detail;
};

// With an argument, the last such call has this number as its value. Without, there are so many.
struct ExpectedCall {
  std::string call, argument;
  std::uint64_t number;
};

struct Report {
  std::size_t compared = 0;
  std::vector<Difference> differences;
  std::vector<ExpectedCall> calls;
};

// Thrown where this version of the wrapper, or with "device" this device, has no such thing. The test is skipped.
struct Lacking {
  std::string reason;
  std::string lack = "wrapper";
};

inline Report report;
inline std::size_t platform_index = 0;
inline std::size_t device_index = 0;
// The words of the test's point, such as {"int", "4099"}.
inline std::vector<std::string> point;
// By "file check".
inline std::map<std::string, void (*)()> all;

// Each wrapper's checks define this. It is called with an exception in flight, and gives its OpenCL code.
std::optional<int> code_of_exception();

inline bool add(const std::string& path, const std::string& name, void (*check)()) {
  const auto start = path.rfind('/') + 1;
  return all.emplace(path.substr(start, path.rfind('.') - start) + " " + name, check).second;
}

inline void set_point(const std::string& text) {
  point.clear();
  std::istringstream words(text);
  for (std::string word; std::getline(words, word, '/');) point.push_back(word);
}

inline std::size_t point_number(std::size_t position = 0) { return std::stoul(point.at(position)); }

// Few digits, since the last ones differ between devices.
template <class Value>
std::string shown(const Value& value) {
  std::ostringstream text;
  text.precision(4);
  if constexpr (std::is_arithmetic_v<Value> && !std::is_same_v<Value, bool>) {
    text << +value;
  } else if constexpr (requires { text << value; }) {
    text << std::boolalpha << value;
  } else if constexpr (requires { value.second; }) {
    text << "(" << shown(value.first) << ", " << shown(value.second) << ")";
  } else {
    for (const auto& item : value) text << (text.tellp() == 0 ? "" : ", ") << shown(item);
    return "[" + text.str() + "]";
  }
  return text.str();
}

// `tolerance` is relative, and absolute below 1. A NaN equals a NaN.
template <class Value>
bool agree(const Value& got, const Value& expected, double tolerance) {
  if constexpr (std::is_floating_point_v<Value>) {
    if (std::isnan(expected)) return std::isnan(got);
    if (std::isfinite(expected)) return std::abs(got - expected) <= tolerance * (1 + std::abs(expected));
  }
  return got == expected;
}

// The texts of both values must be the same on every machine.
template <class Value>
void expect(const char* subject, const Value& got, const std::type_identity_t<Value>& expected, double tolerance = 0) {
  ++report.compared;
  if (!agree(got, expected, tolerance)) report.differences.push_back({false, subject, shown(expected), shown(got), ""});
}

// For values that differ between machines. `detail` is only shown.
inline void expect_that(const char* subject, bool holds, const char* expected, const std::string& detail = "") {
  ++report.compared;
  if (!holds) report.differences.push_back({false, subject, expected, "something that is not", detail});
}

template <class Value>
void expect_elements(const char* subject, const std::vector<Value>& got,
                     const std::type_identity_t<std::vector<Value>>& expected, double tolerance = 0) {
  ++report.compared;
  const auto elements = [](std::size_t count) { return std::to_string(count) + " elements"; };
  if (got.size() != expected.size()) {
    report.differences.push_back({true, subject, elements(expected.size()), elements(got.size()), ""});
    return;
  }
  std::size_t wrong = 0;
  std::size_t first = 0;
  for (std::size_t index = 0; index < got.size(); ++index) {
    if (!agree<Value>(got[index], expected[index], tolerance) && wrong++ == 0) first = index;
  }
  if (wrong == 0) return;
  const auto share = ", with " + std::to_string(wrong) + " of " + elements(got.size()) + " wrong";
  report.differences.push_back({true, subject, shown<Value>(expected[first]) + " at element " + std::to_string(first),
                                shown<Value>(got[first]) + share, ""});
}

template <class Exception, class Action>
void expect_refusal(const char* subject, Action action) {
  ++report.compared;
  try {
    action();
  } catch (const Exception&) {
    return;
  }
  report.differences.push_back({false, subject, "an exception", "none", ""});
}

// Of the calls of this name in the whole check, the last has this argument. clcompat's layer sees to that.
inline void expect_sent(const char* call, const char* argument, std::uint64_t value) {
  ++report.compared;
  report.calls.push_back({call, argument, value});
}

// During this check, the driver gets exactly so many.
inline void expect_calls(const char* call, std::size_t count) { expect_sent(call, "", count); }

}  // namespace checks

// The list of the same name as this source file names it too.
#define CHECK(Name)                                                              \
  static void check_##Name();                                                    \
  static const bool Name##_added = ::checks::add(__FILE__, #Name, check_##Name); \
  static void check_##Name()
