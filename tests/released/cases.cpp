// Cases as a user wrote them for commit 8f0c144. They must build unchanged, and keep their outcomes.
#include "api/case.hpp"

namespace clcompat {
namespace {

Bytes round_trip() { return queue().read(context().buffer(bytes(8, 0x11))); }

Points<int> sizes() { return {{"four", 4}, {"five", 5}}; }

}  // namespace

CASE(Holds, Matchers, rule("buf.copy-host")) {
  EXPECT_THAT(round_trip(), IsBytes(bytes(8, 0x11)));
  EXPECT_THAT(round_trip(), IsRuns({{8, 0x11}}));
  EXPECT_THAT(round_trip(), AllOf(Each(0x11), Not(IsEmpty()), testing::SizeIs(8)));
  EXPECT_THAT(TRY(queue().finish()), Succeeds());
  EXPECT_THAT(TRY(context().empty_buffer(0)), FailsWith(CL_INVALID_BUFFER_SIZE));
}

CASE(Holds, Comparisons, rule("buf.copy-host")) {
  because("a cause is no failure");
  const auto read = round_trip();
  ASSERT_FALSE(read.empty());
  ASSERT_EQ(read.size(), 8U);
  ASSERT_THAT(read, Contains(0x11));
  ASSERT_GT(read.front(), 0);
  EXPECT_EQ(read, bytes(8, 0x11)) << "with a remark";
  EXPECT_TRUE(read.back() == 0x11);
}

CASE(Holds, Balance, rule("wrapper.balances-references")) {
  context();
  const auto seen = observe([] { context().empty_buffer(64); });
  const std::vector<std::string> problems = seen.imbalances();
  EXPECT_THAT(problems, IsEmpty());
  expect_none(seen.imbalances(), "as many releases as references");
  expect_none({}, "nothing");
}

CASE(Holds, Injection, rule("wrapper.error-arrives")) {
  const auto own_queue = queue();
  const auto failure = TRY_WITH(failing("clFinish", CL_OUT_OF_RESOURCES), own_queue.finish()).failed();
  EXPECT_EQ(failure.code, CL_OUT_OF_RESOURCES);
}

CASE(Breaks, OwnMatcher, rule("buf.copy-host")) { EXPECT_THAT(TRY(context().empty_buffer(0)), Succeeds()); }

CASE(Breaks, Bytes, rule("buf.copy-host")) { EXPECT_THAT(round_trip(), IsBytes(bytes(8, 0x22))); }

CASE(Breaks, GoogleMatcher, rule("buf.copy-host")) { EXPECT_THAT(std::string("pear"), testing::StartsWith("apple")); }

CASE(Breaks, Equality, rule("buf.copy-host")) {
  EXPECT_EQ(round_trip().size(), 4711U) << "the first remark";
  EXPECT_TRUE(round_trip().empty()) << "the second remark";
}

CASE(Breaks, Assertion, rule("buf.copy-host")) {
  ASSERT_TRUE(round_trip().empty()) << "the end";
  ADD_FAILURE() << "never reached";
}

CASE(Breaks, Fail, rule("buf.copy-host")) {
  ADD_FAILURE() << "the case goes on";
  FAIL() << "the end";
  ADD_FAILURE() << "never reached";
}

CASE(Breaks, Cause, rule("buf.copy-host")) {
  because("our own cause");
  EXPECT_EQ(round_trip().size(), 0U);
}

CASE(Breaks, Problems, rule("buf.copy-host")) {
  const std::vector<std::string> problems{"the first problem", "the second problem"};
  expect_none(problems, "no problem at all");
}

CASE(Breaks, Balance, rule("wrapper.balances-references")) {
  context();
  std::vector<Buffer> kept;
  expect_none(observe([&] { kept.push_back(context().empty_buffer(64)); }).imbalances(), "no buffer is kept");
}

CASE(Breaks, Operation, rule("buf.size-zero")) { context().empty_buffer(0); }

CASE(Other, Skip, rule("buf.copy-host")) { skip(Lack::device, "our own reason"); }

SWEEP(Other, Even, sizes(), rule("buf.copy-host")) { EXPECT_EQ(point % 2, 0); }

}  // namespace clcompat
