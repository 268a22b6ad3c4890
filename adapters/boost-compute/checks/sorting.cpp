// Sorts, against the C++ standard library.
#include <boost/compute/algorithm/nth_element.hpp>
#include <limits>

#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

static void only_on_a_simulator() {
  if (device().platform().name() != "Oclgrind") throw Lacking{"only a simulator can run this safely", "device"};
}

CHECK(Sort) {
  const auto numbers = numbers_between(-1000000000, 1000000000);
  const Range range(numbers);
  compute::sort(range.begin(), range.end(), queue());
  range.expect_values("the elements", sorted(numbers));
}

CHECK(SortDescending) {
  auto numbers = numbers_between(-100, 100);
  numbers.at(7) = std::numeric_limits<int>::max();
  numbers.at(9) = std::numeric_limits<int>::min() + (point.at(1) == "with_least_int" ? 0 : 1);
  const Range range(numbers);

  compute::sort(range.begin(), range.end(), compute::greater<int>(), queue());

  numbers = sorted(numbers);
  range.expect_values("the elements", Ints(numbers.rbegin(), numbers.rend()));
}

CHECK(SortOfFloats) {
  const auto numbers = numbers_between(-1000, 1000);
  const auto expected = sorted(numbers);
  const Range range(std::vector<float>(numbers.begin(), numbers.end()));
  compute::sort(range.begin(), range.end(), queue());
  range.expect_values("the elements", std::vector<float>(expected.begin(), expected.end()));
}

CHECK(SortOnTheHost) {
  auto numbers = numbers_between(-100, 100);
  const auto expected = sorted(numbers);
  compute::sort(numbers.begin(), numbers.end(), queue());
  expect_elements("the elements", numbers, expected);
}

CHECK(SortKeepsElementsThatCompareEqual) {
  const auto numbers = keyed(point_number());
  const Range range(numbers);

  compute::sort(range.begin(), range.end(), by_key_on_device, queue());

  const auto after = range.values();
  expect("whether they are sorted", std::is_sorted(after.begin(), after.end(), by_key), true);
  expect_elements("the elements, sorted fully", sorted(after), sorted(numbers));
}

CHECK(StableSort) {
  const auto numbers = numbers_between(-100, 100);
  const Range range(numbers);
  compute::stable_sort(range.begin(), range.end(), queue());
  range.expect_values("the elements", sorted(numbers));
}

// On a GPU, a kernel then reads gigabytes away from its buffer.
CHECK(StableSortOfNothing) {
  only_on_a_simulator();
  const auto range = room_for(0);
  compute::stable_sort(range.begin(), range.end(), queue());
  range.expect_values("the elements", {});
}

CHECK(StableSortKeepsTheOrderOfEquals) {
  const auto numbers = keyed(point_number());
  const Range range(numbers);
  compute::stable_sort(range.begin(), range.end(), by_key_on_device, queue());
  range.expect_values("the elements", sorted_by_key(numbers));
}

// Sorts by the high bits of `keyed` numbers, with the whole numbers as the values.
template <class Sort>
static Ints values_after(Sort sort) {
  const auto numbers = keyed(point_number());
  const auto high_bits = [](Ints whole) {
    for (auto& number : whole) number &= ~0xFFFFFF;
    return whole;
  };
  const Range keys(high_bits(numbers));
  const Range values(numbers, 5);

  sort(keys.begin(), keys.end(), values.begin());

  auto after = values.values();
  keys.expect_values("the keys", sorted(high_bits(numbers)));
  expect_that("the values", high_bits(after) == keys.values(), "each with its key");
  expect_that("the values", sorted(after) == sorted(numbers), "those that were there");
  return after;
}

CHECK(SortByKey) {
  values_after([](const auto&... ranges) { compute::sort_by_key(ranges..., queue()); });
}

static void sort_by_key_with_a_comparator() {
  values_after([](const auto&... ranges) { compute::sort_by_key(ranges..., by_key_on_device, queue()); });
}

CHECK(SortByKeyWithAComparator) { sort_by_key_with_a_comparator(); }

// In the last work-group, only the work-items with an element reach a barrier. That hangs PoCL, and might hang a GPU.
CHECK(SortByKeyOfAPartialGroup) {
  only_on_a_simulator();
  sort_by_key_with_a_comparator();
}

CHECK(StableSortByKey) {
  const auto values = values_after([](const auto&... ranges) { compute::stable_sort_by_key(ranges..., queue()); });
  expect_elements("the order of the values", values, sorted(values));
}

CHECK(StableSortByKeyWithAComparator) {
  const auto values =
      values_after([](const auto&... ranges) { compute::stable_sort_by_key(ranges..., by_key_on_device, queue()); });
  expect_elements("the order of the values", values, sorted(values));
}

// The words are the elements, as digits, and the position. They are few, since each round builds new kernels.
CHECK(NthElement) {
  Ints numbers;
  for (const char digit : point.at(0)) numbers.push_back(digit - '0');
  const auto position = point_number(1);
  const Range range(numbers);

  compute::nth_element(range.begin(), range.at(position), range.end(), queue());

  const auto after = range.values();
  expect("the element", after[position], sorted(numbers)[position]);
  expect_elements("the elements, sorted", sorted(after), sorted(numbers));
}

CHECK(StableSortDescending) {
  const auto numbers = numbers_between(-100, 100);
  const Range range(numbers);

  compute::stable_sort(range.begin(), range.end(), compute::greater<int>(), queue());

  const auto ascending = sorted(numbers);
  range.expect_values("the elements", Ints(ascending.rbegin(), ascending.rend()));
}

}  // namespace checks::algorithms
