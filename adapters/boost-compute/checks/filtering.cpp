// Algorithms that keep some elements or set them apart, against the C++ standard library.
#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

static Ints those(bool are_odd, Ints numbers) {
  std::erase_if(numbers, [&](int number) { return odd(number) != are_odd; });
  return numbers;
}

static Ints without_repeats(Ints numbers) {
  numbers.erase(std::unique(numbers.begin(), numbers.end()), numbers.end());
  return numbers;
}

CHECK(CopyIf) {
  const auto numbers = numbers_between(-100, 100);
  const auto expected = those(true, numbers);
  const auto input = source_of(numbers);
  const auto output = room_for(expected.size());
  output.expect_result(compute::copy_if(input.begin(), input.end(), output.begin(), odd_on_device, queue()), expected);
}

CHECK(TransformIf) {
  const auto numbers = numbers_between(-100, 100);
  auto expected = those(true, numbers);
  const auto input = source_of(numbers);
  const auto output = room_for(expected.size());

  const auto end =
      compute::transform_if(input.begin(), input.end(), output.begin(), tripled_on_device, odd_on_device, queue());

  for (auto& number : expected) number *= 3;
  output.expect_result(end, expected);
}

CHECK(Remove) {
  auto numbers = numbers_between(0, 3);
  const Range range(numbers);
  std::erase(numbers, 1);
  range.expect_result(compute::remove(range.begin(), range.end(), 1, queue()), numbers);
}

CHECK(RemoveIf) {
  const auto numbers = numbers_between(-100, 100);
  const Range range(numbers);
  range.expect_result(compute::remove_if(range.begin(), range.end(), odd_on_device, queue()), those(false, numbers));
}

CHECK(Unique) {
  const auto numbers = numbers_between(0, 2);
  const Range range(numbers);
  range.expect_result(compute::unique(range.begin(), range.end(), queue()), without_repeats(numbers));
}

CHECK(UniqueCopy) {
  const auto numbers = numbers_between(0, 2);
  const auto expected = without_repeats(numbers);
  const auto input = source_of(numbers);
  const auto output = room_for(expected.size());
  output.expect_result(compute::unique_copy(input.begin(), input.end(), output.begin(), queue()), expected);
}

CHECK(UniqueWithALambda) {
  const auto numbers = numbers_between(5, 7);
  const Range range(numbers);
  const auto end = compute::unique(range.begin(), range.end(), compute::_1 == compute::_2, queue());
  range.expect_result(end, without_repeats(numbers));
}

CHECK(StablePartition) {
  auto numbers = numbers_between(-100, 100);
  const Range range(numbers);

  const auto middle = compute::stable_partition(range.begin(), range.end(), odd_on_device, queue());

  range.expect_position("the returned position", middle,
                        std::stable_partition(numbers.begin(), numbers.end(), odd) - numbers.begin());
  range.expect_values("the elements", numbers);
}

CHECK(Partition) {
  const auto numbers = numbers_between(-100, 100);
  const Range range(numbers);

  const auto middle = compute::partition(range.begin(), range.end(), odd_on_device, queue());

  const auto after = range.values();
  range.expect_position("the returned position", middle, std::ssize(those(true, numbers)));
  expect("whether they are partitioned", std::is_partitioned(after.begin(), after.end(), odd), true);
  expect_elements("the elements, sorted", sorted(after), sorted(numbers));
}

CHECK(PartitionCopy) {
  const auto numbers = numbers_between(-100, 100);
  const auto input = source_of(numbers);
  const auto odds = room_for(those(true, numbers).size());
  const auto evens = room_for(those(false, numbers).size());

  const auto ends =
      compute::partition_copy(input.begin(), input.end(), odds.begin(), evens.begin(), odd_on_device, queue());

  odds.expect_result(ends.first, those(true, numbers));
  evens.expect_result(ends.second, those(false, numbers));
}

CHECK(IsPartitioned) {
  const auto range = source_of({2, 1, 3, 5, 4, 6});
  expect("odd, then even", compute::is_partitioned(range.at(1), range.end(), odd_on_device, queue()), true);
  expect("even, odd and even", compute::is_partitioned(range.begin(), range.end(), odd_on_device, queue()), false);
  expect("no elements", compute::is_partitioned(range.end(), range.end(), odd_on_device, queue()), true);
}

CHECK(PartitionPoint) {
  auto numbers = numbers_between(-100, 100);
  const auto expected = std::partition(numbers.begin(), numbers.end(), odd) - numbers.begin();
  const auto range = source_of(numbers);
  range.expect_position("the position", compute::partition_point(range.begin(), range.end(), odd_on_device, queue()),
                        expected);
}

}  // namespace checks::algorithms
