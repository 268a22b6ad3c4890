// What a failed check found. The gate compares these, so their words hold no address, line number or driver's prose.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

namespace clcompat {

// The operation of a case in which something was seen.
struct Whereabouts {
  std::string operation{};
  std::string form{};
  std::string query{};
  std::string when{};  // what the layer injected into it
  int step = -1;       // its place in the transcript
};

struct Symptom {
  enum class Kind {
    refused,       // what should succeed failed
    accepted,      // what should fail succeeded
    wrong_status,  // it failed, with another code
    wrong_data,    // in memory
    wrong_value,   // in an answer
    wrong_call,    // the driver was sent something else
    newer_call,    // than the device has
    leak,
    over_release,
    use_after_release,
    poor_message,
    warning,
    crash,
    timeout,
    other,
  };

  Kind kind;
  std::string expected;
  std::string got;
  std::string subject{};  // the query, argument or object that the two are about
  Whereabouts where{};    // the latest operation, if left empty
  std::string call{};     // the OpenCL call in which the driver refused, crashed or hung
  std::string cause{};    // from because()
  // What a reproducer needs to repeat the check. Only a transcript keeps it.
  nlohmann::json facts = nlohmann::json::object();
};

nlohmann::json as_json(const Symptom& symptom);

// Fails the case, which goes on. `detail` is for the reader alone, and may hold anything.
// Clang 14, which lints this, lacks std::source_location.
void fail_with(Symptom symptom, const std::string& detail = "", const char* file = __builtin_FILE(),
               int line = __builtin_LINE());
void expect_that(bool holds, const Symptom& otherwise, const std::string& detail = "",
                 const char* file = __builtin_FILE(), int line = __builtin_LINE());

namespace checking {

// Keeps the symptom for the failure that GoogleTest is about to report, and returns that failure's text.
std::string announce(Symptom symptom, const std::string& detail);
// With its whereabouts and cause filled in, and its addresses masked.
Symptom completed(Symptom symptom);

}  // namespace checking
}  // namespace clcompat
