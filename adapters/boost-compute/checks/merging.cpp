// Algorithms on two sorted ranges, against the C++ standard library. A point's words are their lengths.
#include <boost/compute/algorithm/inplace_merge.hpp>

#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(Merge) {
  auto numbers = sorted(numbers_between(0, 1000));
  const auto others = sorted(random_ints(point_number(1), 0, 1000, 2));
  const auto left = source_of(numbers), right = source_of(others);
  const auto output = room_for(numbers.size() + others.size());

  const auto end = compute::merge(left.begin(), left.end(), right.begin(), right.end(), output.begin(), queue());

  numbers.insert(numbers.end(), others.begin(), others.end());
  output.expect_result(end, sorted(numbers));
}

CHECK(MergeIsStable) {
  auto numbers = sorted(keyed(point_number()));
  const auto others = sorted(keyed(point_number(1), 100000));
  const Range left(numbers), right(others);
  const auto output = room_for(numbers.size() + others.size());

  const auto end =
      compute::merge(left.begin(), left.end(), right.begin(), right.end(), output.begin(), by_key_on_device, queue());

  numbers.insert(numbers.end(), others.begin(), others.end());
  output.expect_result(end, sorted_by_key(numbers));
}

CHECK(InplaceMerge) {
  auto numbers = sorted(numbers_between(0, 1000));
  for (const int number : sorted(random_ints(point_number(1), 0, 1000, 2))) numbers.push_back(number);
  const Range range(numbers);
  compute::inplace_merge(range.begin(), range.at(point_number()), range.end(), queue());
  range.expect_values("the elements", sorted(numbers));
}

CHECK(InplaceMergeWithAnEmptyHalf) {
  const Range range({1, 2, 3});
  compute::inplace_merge(range.begin(), range.end(), range.end(), queue());
  range.expect_values("the elements", {1, 2, 3});
}

// The third word is the greatest element, so a small one gives long runs of equals.
template <class OnDevice, class OnHost>
static void expect_set_operation(OnDevice on_device, OnHost on_host) {
  const int most = static_cast<int>(point_number(2));
  const auto numbers = sorted(numbers_between(0, most));
  const auto others = sorted(random_ints(point_number(1), 0, most, 2));
  Ints expected;
  on_host(numbers.begin(), numbers.end(), others.begin(), others.end(), std::back_inserter(expected));
  const auto left = source_of(numbers), right = source_of(others);
  const auto output = room_for(numbers.size() + others.size());

  output.expect_result(on_device(left.begin(), left.end(), right.begin(), right.end(), output.begin()), expected);
}

CHECK(SetUnion) {
  expect_set_operation([](const auto&... ranges) { return compute::set_union(ranges..., queue()); },
                       [](auto... ranges) { std::set_union(ranges...); });
}

CHECK(SetIntersection) {
  expect_set_operation([](const auto&... ranges) { return compute::set_intersection(ranges..., queue()); },
                       [](auto... ranges) { std::set_intersection(ranges...); });
}

CHECK(SetDifference) {
  expect_set_operation([](const auto&... ranges) { return compute::set_difference(ranges..., queue()); },
                       [](auto... ranges) { std::set_difference(ranges...); });
}

CHECK(SetSymmetricDifference) {
  expect_set_operation([](const auto&... ranges) { return compute::set_symmetric_difference(ranges..., queue()); },
                       [](auto... ranges) { std::set_symmetric_difference(ranges...); });
}

// The first tile of 1,024 ends in a run of equals, with which the second range ends too. One more lies beyond it.
CHECK(SetOperationWithEqualsAtTheEnd) {
  const auto left = source_of(Ints(1000, 0)), right = source_of(Ints(101, 0));
  const auto output = room_for(1100);
  const auto end =
      compute::set_intersection(left.begin(), left.end(), right.begin(), right.at(100), output.begin(), queue());
  output.expect_result(end, Ints(100, 0));
}

CHECK(Includes) {
  const auto numbers = sorted(numbers_between(0, 1000));
  Ints some;
  for (std::size_t index = 0; index < numbers.size(); index += 2) some.push_back(numbers[index]);
  const auto whole = source_of(numbers), part = source_of(some);
  some.push_back(1001);
  const auto more = source_of(some);

  expect("a part", compute::includes(whole.begin(), whole.end(), part.begin(), part.end(), queue()), true);
  expect("one more", compute::includes(whole.begin(), whole.end(), more.begin(), more.end(), queue()), false);
}

}  // namespace checks::algorithms
