// GoogleTest's checks, made to give a symptom when they fail. The first argument is what was got.
#pragma once

#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <string>
#include <type_traits>

#include "api/data.hpp"
#include "api/matchers.hpp"
#include "api/symptom.hpp"
#include "api/words.hpp"

namespace clcompat::checking {

testing::AssertionResult wrong_outcome(const Attempt& attempt, const std::string& expected);
testing::AssertionResult wrong_bytes(const Bytes& got, const Bytes& expected);
testing::AssertionResult wrong_ints(const Ints& got, const Ints& expected);
testing::AssertionResult wrong_value(bool is_data, const std::string& got, const std::string& expected);

template <class Value>
constexpr bool is_data = std::is_same_v<Value, Bytes> || std::is_same_v<Value, Ints> || std::is_same_v<Value, Floats> ||
                         std::is_same_v<Value, std::vector<double>>;

template <class Holds>
struct Relation {
  const char* words;

  template <class Got, class Expected>
  testing::AssertionResult operator()(const char* /*text*/, const char* /*text*/, const Got& got,
                                      const Expected& expected) const {
    if (Holds{}(got, expected)) return testing::AssertionSuccess();
    if constexpr (std::is_same_v<Holds, std::equal_to<>> && std::is_same_v<Got, Expected>) {
      if constexpr (std::is_same_v<Got, Bytes>) return wrong_bytes(got, expected);
      if constexpr (std::is_same_v<Got, Ints>) return wrong_ints(got, expected);
    }
    return wrong_value(is_data<Got>, in_words(got), words + in_words(expected));
  }
};

template <class Got, class Matcher>
testing::AssertionResult matches(const char* /*text*/, const char* /*text*/, const Got& got, const Matcher& matcher) {
  const auto cast = testing::SafeMatcherCast<const Got&>(matcher);
  if (cast.Matches(got)) return testing::AssertionSuccess();
  if constexpr (std::is_same_v<Matcher, BytesMatcher>) {
    return wrong_bytes(got, matcher.expected);
  } else {
    const auto expected = [&] {
      if constexpr (requires { matcher.words; }) return in_words(matcher);
      return in_words(cast);
    }();
    if constexpr (std::is_same_v<Got, Attempt>) return wrong_outcome(got, expected);
    return wrong_value(is_data<Got>, in_words(got), expected);
  }
}

inline constexpr Relation<std::equal_to<>> equal{""};
inline constexpr Relation<std::not_equal_to<>> unequal{"anything but "};
inline constexpr Relation<std::less<>> less{"less than "};
inline constexpr Relation<std::less_equal<>> at_most{"at most "};
inline constexpr Relation<std::greater<>> more{"more than "};
inline constexpr Relation<std::greater_equal<>> at_least{"at least "};

}  // namespace clcompat::checking

#undef EXPECT_EQ
#undef EXPECT_NE
#undef EXPECT_LT
#undef EXPECT_LE
#undef EXPECT_GT
#undef EXPECT_GE
#undef EXPECT_TRUE
#undef EXPECT_FALSE
#undef EXPECT_THAT
#undef ASSERT_EQ
#undef ASSERT_NE
#undef ASSERT_LT
#undef ASSERT_LE
#undef ASSERT_GT
#undef ASSERT_GE
#undef ASSERT_TRUE
#undef ASSERT_FALSE
#undef ASSERT_THAT

#define EXPECT_EQ(got, expected) EXPECT_PRED_FORMAT2(::clcompat::checking::equal, got, expected)
#define EXPECT_NE(got, expected) EXPECT_PRED_FORMAT2(::clcompat::checking::unequal, got, expected)
#define EXPECT_LT(got, expected) EXPECT_PRED_FORMAT2(::clcompat::checking::less, got, expected)
#define EXPECT_LE(got, expected) EXPECT_PRED_FORMAT2(::clcompat::checking::at_most, got, expected)
#define EXPECT_GT(got, expected) EXPECT_PRED_FORMAT2(::clcompat::checking::more, got, expected)
#define EXPECT_GE(got, expected) EXPECT_PRED_FORMAT2(::clcompat::checking::at_least, got, expected)
#define EXPECT_TRUE(got) EXPECT_EQ(static_cast<bool>(got), true)
#define EXPECT_FALSE(got) EXPECT_EQ(static_cast<bool>(got), false)
#define EXPECT_THAT(got, matcher) EXPECT_PRED_FORMAT2(::clcompat::checking::matches, got, matcher)

#define ASSERT_EQ(got, expected) ASSERT_PRED_FORMAT2(::clcompat::checking::equal, got, expected)
#define ASSERT_NE(got, expected) ASSERT_PRED_FORMAT2(::clcompat::checking::unequal, got, expected)
#define ASSERT_LT(got, expected) ASSERT_PRED_FORMAT2(::clcompat::checking::less, got, expected)
#define ASSERT_LE(got, expected) ASSERT_PRED_FORMAT2(::clcompat::checking::at_most, got, expected)
#define ASSERT_GT(got, expected) ASSERT_PRED_FORMAT2(::clcompat::checking::more, got, expected)
#define ASSERT_GE(got, expected) ASSERT_PRED_FORMAT2(::clcompat::checking::at_least, got, expected)
#define ASSERT_TRUE(got) ASSERT_EQ(static_cast<bool>(got), true)
#define ASSERT_FALSE(got) ASSERT_EQ(static_cast<bool>(got), false)
#define ASSERT_THAT(got, matcher) ASSERT_PRED_FORMAT2(::clcompat::checking::matches, got, matcher)
