// Comparisons with a host reference that state their verdict and largest error, whether they pass or not.
#pragma once

#include <cmath>
#include <limits>

#include "api/case.hpp"

namespace clcompat {

struct Reference {
  double value;
  double tolerance;
};

// The distance from `exact` to the next float, which is how the specification counts errors.
inline double ulp_of(double exact) {
  return std::ldexp(1.0, std::max(std::ilogb(exact), std::numeric_limits<float>::min_exponent - 1) - 23);
}

inline void expect_close(const Floats& got, const std::vector<Reference>& references) {
  ASSERT_EQ(got.size(), references.size());
  double largest = 0;
  std::size_t wrong = 0;
  Symptom first_wrong{Symptom::Kind::wrong_data, "", ""};
  for (std::size_t index = 0; index < got.size(); ++index) {
    const auto [value, tolerance] = references[index];
    const double error = std::abs(got[index] - value);
    largest = std::isnan(error) ? error : std::max(largest, error);
    if (!(error <= tolerance) && wrong++ == 0) {
      first_wrong.expected = fmt::format("{:.9g} within {:.3g} at element {}", value, tolerance, index);
      first_wrong.got = fmt::format("{:.9g}", got[index]);
      first_wrong.facts = {{"byte", index * sizeof(float)}};
    }
  }
  note(fmt::format("correct: {} values, largest error {:.3g}", got.size(), largest));
  expect_that(wrong == 0, first_wrong,
              fmt::format("wrong: {} of {} values, largest error {:.3g}", wrong, got.size(), largest));
}

inline void expect_exact(const Ints& got, const Ints& expected) {
  ASSERT_EQ(got.size(), expected.size());
  std::int64_t largest = 0;
  for (std::size_t index = 0; index < got.size(); ++index)
    largest = std::max(largest, std::abs(std::int64_t{got[index]} - expected[index]));
  note(fmt::format("correct: {} values, largest error 0", got.size()));
  EXPECT_EQ(got, expected) << "wrong: largest error " << largest;
}

}  // namespace clcompat
