#pragma once

#include <gmock/gmock.h>

#include <vector>

#include "api/attempt.hpp"
#include "api/objects.hpp"
#include "protocol/hex.hpp"

namespace clcompat {

testing::Matcher<const Attempt&> Succeeds();
testing::Matcher<const Attempt&> Fails();
// Fails with one of the codes. A wrapper may also refuse a bad request in its own terms before the driver does.
testing::Matcher<const Attempt&> FailsWith(const std::vector<int>& codes);
inline testing::Matcher<const Attempt&> FailsWith(int code) { return FailsWith(std::vector{code}); }

// Fails with the code, whoever refused.
testing::Matcher<const Attempt&> FailsExactlyWith(std::optional<int> code);

testing::Matcher<const Callback&> Tagged(int tag);

struct BytesMatcher : testing::Matcher<const Bytes&> {
  BytesMatcher(const Matcher& matcher, Bytes expected) : Matcher(matcher), expected(std::move(expected)) {}

  Bytes expected;
};

struct Run {
  std::size_t length;
  std::uint8_t value;
};

// Both say where the first difference lies, in place of printing every byte.
BytesMatcher IsBytes(const Bytes& expected);
BytesMatcher IsRuns(const std::vector<Run>& runs);

}  // namespace clcompat
