// Algorithms that change or rearrange each element, against the C++ standard library.
#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(Transform) {
  auto numbers = numbers_between(-100, 100);
  const auto input = source_of(numbers);
  const auto output = room_for(numbers.size());

  const auto end = compute::transform(input.begin(), input.end(), output.begin(), tripled_on_device, queue());

  for (auto& number : numbers) number *= 3;
  output.expect_result(end, numbers);
}

CHECK(TransformOfTwoRangesInPlace) {
  auto left = numbers_between(-100, 100);
  const auto right = numbers_between(-100, 100, 2);
  const Range first(left, 5);
  const auto second = source_of(right);

  const auto end =
      compute::transform(first.begin(), first.end(), second.begin(), first.begin(), compute::minus<int>(), queue());

  std::transform(left.begin(), left.end(), right.begin(), left.begin(), std::minus());
  first.expect_result(end, left);
}

CHECK(ForEach) {
  auto numbers = numbers_between(-100, 100);
  const Range range(numbers);

  compute::for_each(range.begin(), range.end(), compute::_1 = compute::_1 + 1, queue());
  compute::for_each_n(range.begin(), numbers.size(), compute::_1 = compute::_1 + 1, queue());

  for (auto& number : numbers) number += 2;
  range.expect_values("the elements", numbers);
}

CHECK(Replace) {
  auto numbers = numbers_between(0, 3);
  const Range range(numbers);
  const auto copy = room_for(numbers.size());

  const auto end = compute::replace_copy(range.begin(), range.end(), copy.begin(), 1, -9, queue());
  range.expect_values("the input of replace_copy", numbers);
  compute::replace(range.begin(), range.end(), 1, -9, queue());

  std::replace(numbers.begin(), numbers.end(), 1, -9);
  copy.expect_result(end, numbers);
  range.expect_values("the result of replace", numbers);
}

CHECK(AdjacentDifference) {
  auto numbers = numbers_between(-100, 100);
  const Range range(numbers, 3, 0);
  const auto output = room_for(numbers.size());

  const auto end = compute::adjacent_difference(range.begin(), range.end(), output.begin(), queue());
  compute::adjacent_difference(range.begin(), range.end(), range.begin(), queue());

  std::adjacent_difference(numbers.begin(), numbers.end(), numbers.begin());
  output.expect_result(end, numbers);
  range.expect_values("the result in place", numbers);
}

CHECK(Reverse) {
  const auto numbers = counting(point_number());
  const Range range(numbers);
  compute::reverse(range.begin(), range.end(), queue());
  range.expect_values("the elements", Ints(numbers.rbegin(), numbers.rend()));
}

CHECK(ReverseCopy) {
  const auto numbers = counting(point_number());
  const auto input = source_of(numbers);
  const auto output = room_for(numbers.size());
  const auto end = compute::reverse_copy(input.begin(), input.end(), output.begin(), queue());
  output.expect_result(end, Ints(numbers.rbegin(), numbers.rend()));
}

CHECK(Rotate) {
  auto numbers = counting(point_number());
  const auto middle = point_number(1);
  const Range range(numbers);
  const auto copy = room_for(numbers.size());

  compute::rotate_copy(range.begin(), range.at(middle), range.end(), copy.begin(), queue());
  compute::rotate(range.begin(), range.at(middle), range.end(), queue());

  std::rotate(numbers.begin(), numbers.begin() + static_cast<int>(middle), numbers.end());
  copy.expect_values("the result of rotate_copy", numbers);
  range.expect_values("the result of rotate", numbers);
}

// The point is the range's offset in its buffer.
CHECK(RandomShuffle) {
  const auto numbers = counting(100, 1);
  const Range range(numbers, point_number());

  compute::random_shuffle(range.begin(), range.end(), queue());

  const auto shuffled = range.values();
  expect_that("the elements", sorted(shuffled) == numbers, "those that were there");
  expect_that("their order", shuffled != numbers, "a new one");
}

// Each goes through all twelve orders, and past the last.
CHECK(NextPermutation) {
  Ints numbers{1, 2, 2, 3};
  const Range range(numbers);
  for (int step = 0; step < 12; ++step) {
    expect("the answer", compute::next_permutation(range.begin(), range.end(), queue()),
           std::next_permutation(numbers.begin(), numbers.end()));
    range.expect_values("the order", numbers);
  }
}

CHECK(PrevPermutation) {
  Ints numbers{3, 2, 2, 1};
  const Range range(numbers);
  for (int step = 0; step < 12; ++step) {
    expect("the answer", compute::prev_permutation(range.begin(), range.end(), queue()),
           std::prev_permutation(numbers.begin(), numbers.end()));
    range.expect_values("the order", numbers);
  }
}

}  // namespace checks::algorithms
