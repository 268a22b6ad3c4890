#pragma once

#include <gmock/gmock.h>

#include <vector>

#include "api/attempt.hpp"
#include "protocol/hex.hpp"

namespace clcompat {

testing::Matcher<const Attempt&> Succeeds();
testing::Matcher<const Attempt&> Fails();
// Fails with one of the codes. A wrapper may also refuse a bad request in its own terms before the driver does.
testing::Matcher<const Attempt&> FailsWith(const std::vector<int>& codes);
inline testing::Matcher<const Attempt&> FailsWith(int code) { return FailsWith(std::vector{code}); }

struct Run {
  std::size_t length;
  std::uint8_t value;
};

// Both say where the first difference lies, in place of printing every byte.
testing::Matcher<const Bytes&> IsBytes(const Bytes& expected);
testing::Matcher<const Bytes&> IsRuns(const std::vector<Run>& runs);

}  // namespace clcompat
