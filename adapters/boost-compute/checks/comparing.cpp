// Algorithms that compare whole ranges, against the C++ standard library.
#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(EqualAndMismatch) {
  const auto numbers = numbers_between(0, 100);
  auto others = numbers;
  const auto left = source_of(numbers);
  for (const bool same : {true, false}) {
    if (!same && !others.empty()) others.back() = -1;
    const Range right(others, 5, 0);
    const auto expected = std::mismatch(numbers.begin(), numbers.end(), others.begin()).first - numbers.begin();

    const auto found = compute::mismatch(left.begin(), left.end(), right.begin(), queue());

    left.expect_position("the mismatch on the left", found.first, expected);
    right.expect_position("the mismatch on the right", found.second, expected);
    expect("equal", compute::equal(left.begin(), left.end(), right.begin(), queue()), numbers == others);
  }
}

CHECK(EqualAndMismatchOfTwoLengths) {
  const auto left = source_of({1, 2, 3, 4});
  const Range right({1, 2}, 5, 0);
  left.expect_position("the mismatch",
                       compute::mismatch(left.begin(), left.end(), right.begin(), right.end(), queue()).first, 2);
  expect("equal", compute::equal(left.begin(), left.end(), right.begin(), right.end(), queue()), false);
  expect("equal of the start", compute::equal(left.begin(), left.at(2), right.begin(), right.end(), queue()), true);
}

static void expect_order(const std::string& first, const std::string& second, std::size_t before, std::size_t after) {
  const Range left(Ints(first.begin(), first.end()), before, after);
  const Range right(Ints(second.begin(), second.end()), before, after);
  expect("the answer", compute::lexicographical_compare(left.begin(), left.end(), right.begin(), right.end(), queue()),
         first < second);
}

CHECK(LexicographicalCompare) { expect_order(point.at(0), point.at(1), 0, 0); }

CHECK(LexicographicalCompareOfSubRanges) { expect_order("abc", "abd", 3, 3); }

CHECK(IsSorted) {
  auto numbers = sorted(numbers_between(0, 100));
  const auto rising = source_of(numbers);
  if (!numbers.empty()) numbers.back() = -1;
  const auto falling = source_of(numbers);

  expect("sorted elements", compute::is_sorted(rising.begin(), rising.end(), queue()), true);
  expect("the least at the end", compute::is_sorted(falling.begin(), falling.end(), queue()), numbers.size() < 2);
}

CHECK(IsPermutation) {
  const auto range = source_of({3, 1, 2, 2});
  const auto same = source_of({2, 3, 2, 1});
  const auto other = source_of({1, 1, 2, 3});
  const auto permutes = [&](const auto& first, const auto& last) {
    return compute::is_permutation(range.begin(), range.end(), first, last, queue());
  };

  expect("the same elements", permutes(same.begin(), same.end()), true);
  expect("other counts of them", permutes(other.begin(), other.end()), false);
  expect("fewer", permutes(same.at(1), same.end()), false);
  range.expect_values("the input", {3, 1, 2, 2});
}

}  // namespace checks::algorithms
