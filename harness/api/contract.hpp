// Checks of what the driver was sent and of what a failure tells. Each gives a symptom of its own kind.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "api/attempt.hpp"

namespace clcompat {

using Sent = std::vector<std::pair<std::string, nlohmann::json>>;

// The last call of this name had these arguments.
void expect_sent(const Calls& seen, const std::string& call, const Sent& arguments);
// For what no one argument says.
void expect_of_call(bool holds, const std::string& call, const std::string& expected, const std::string& got,
                    const std::string& detail = "");
void expect_call_count(const Calls& seen, const std::string& call, std::size_t count);
// The calls waited for all of the events, whether in a command's list or on the host.
void expect_awaited(const Calls& seen, const std::vector<std::uint64_t>& events);
// One of the calls is a blocking command or a wait.
void expect_blocking(const Calls& seen);
void expect_no_newer_call(const Calls& seen);
// `faults` come from Calls::reference_faults().
void expect_no_faults(const std::vector<Symptom>& faults);

// All that a user could read of the failure holds one of the spellings of `what`.
void expect_mention(const Failure& failure, const std::string& what, const std::vector<std::string>& spellings);
void expect_of_message(bool holds, const Failure& failure, const std::string& expected, const std::string& got,
                       const nlohmann::json& facts = nlohmann::json::object());
// The code arrives, and the text names no other, even without the prefix that wrappers often drop.
void expect_code_alone(const Failure& failure, int code);
void expect_no_warning(const Attempt& attempt);

}  // namespace clcompat
