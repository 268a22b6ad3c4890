// Algorithms that reduce a range to a value, against the C++ standard library.
#include <limits>

#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(Reduce) {
  const auto numbers = numbers_between(-100, 100);
  const auto input = source_of(numbers);
  const auto on_device = room_for(1);
  int on_host = 0;

  compute::reduce(input.begin(), input.end(), &on_host, queue());
  compute::reduce(input.begin(), input.end(), on_device.begin(), queue());

  const int sum = std::accumulate(numbers.begin(), numbers.end(), 0);
  expect("the sum on the host", on_host, sum);
  on_device.expect_values("the sum on the device", {sum});
}

// Each element changes the result, and so does their order: these are maps x -> ax + b, with a and b in 16 bits each.
CHECK(ReduceKeepsTheOrder) {
  BOOST_COMPUTE_FUNCTION(int, composed, (int f, int g), {
    const uint a = (uint)g >> 16;
    return as_int(a * ((uint)f >> 16) << 16 | ((a * f + g) & 0xFFFF));
  });
  auto maps = numbers_between(0, 1 << 30);
  for (auto& map : maps) map |= 1 << 16;
  const auto input = source_of(maps);
  int result = 0;

  compute::reduce(input.begin(), input.end(), &result, composed, queue());

  const auto compose = [](unsigned f, unsigned g) {
    return (g >> 16) * (f >> 16) << 16 | (((g >> 16) * f + g) & 0xFFFF);
  };
  expect("the result", result, static_cast<int>(std::accumulate(maps.begin(), maps.end(), 1U << 16, compose)));
}

CHECK(Accumulate) {
  const auto numbers = numbers_between(-100, 100);
  const auto input = source_of(numbers);
  const int sum = std::accumulate(numbers.begin(), numbers.end(), 0);

  expect("the sum from 0", compute::accumulate(input.begin(), input.end(), 0, queue()), sum);
  expect("the sum from 5", compute::accumulate(input.begin(), input.end(), 5, queue()), 5 + sum);
  expect("the difference", compute::accumulate(input.begin(), input.end(), 0, compute::minus<int>(), queue()), -sum);
}

CHECK(AccumulateInAWiderType) {
  const auto input = source_of(Ints(4, 1 << 30));
  expect("the sum", compute::accumulate(input.begin(), input.end(), cl_long{0}, queue()), cl_long{1} << 32);
}

// For floats, numeric_limits::min() is above zero, so it is no neutral element of max.
CHECK(AccumulateCountsItsInitialValue) {
  const auto input = source_of<float>({-3, -1, -2});
  const float initial = std::numeric_limits<float>::min();
  expect("the maximum", compute::accumulate(input.begin(), input.end(), initial, compute::max<float>(), queue()),
         initial);
}

CHECK(InnerProduct) {
  const auto left = numbers_between(-100, 100);
  const auto right = numbers_between(-100, 100, 2);
  const auto first = source_of(left);
  const Range second(right, 5, 0);

  expect("the product", compute::inner_product(first.begin(), first.end(), second.begin(), 0, queue()),
         std::inner_product(left.begin(), left.end(), right.begin(), 0));
  expect("the sum of differences",
         compute::inner_product(first.begin(), first.end(), second.begin(), 5, compute::plus<int>(),
                                compute::minus<int>(), queue()),
         std::inner_product(left.begin(), left.end(), right.begin(), 5, std::plus(), std::minus()));
}

CHECK(TransformReduce) {
  const auto left = numbers_between(-100, 100);
  const auto right = numbers_between(-100, 100, 2);
  const auto first = source_of(left);
  const Range second(right, 5, 0);
  const auto product = room_for(1);
  int result = 0;

  compute::transform_reduce(first.begin(), first.end(), &result, tripled_on_device, compute::plus<int>(), queue());
  expect("the result of one range", result, 3 * std::accumulate(left.begin(), left.end(), 0));
  compute::transform_reduce(first.begin(), first.end(), second.begin(), product.begin(), compute::multiplies<int>(),
                            compute::plus<int>(), queue());
  product.expect_values("the result of two", {std::inner_product(left.begin(), left.end(), right.begin(), 0)});
}

// The words are the length, and the usual length of a run of equal keys. A key comes back in later runs.
CHECK(ReduceByKey) {
  const auto values = numbers_between(-100, 100);
  const auto draws = numbers_between(1, static_cast<int>(point_number(1)), 2);
  Ints keys, run_keys, sums;
  for (std::size_t index = 0; index < values.size(); ++index) {
    if (index == 0 || draws[index] == 1) run_keys.push_back(static_cast<int>(sums.size() % 3)), sums.push_back(0);
    keys.push_back(run_keys.back());
    sums.back() += values[index];
  }
  const auto key_input = source_of(keys), value_input = source_of(values);
  const auto key_output = room_for(sums.size()), value_output = room_for(sums.size());

  const auto ends = compute::reduce_by_key(key_input.begin(), key_input.end(), value_input.begin(), key_output.begin(),
                                           value_output.begin(), queue());

  key_output.expect_result(ends.first, run_keys);
  value_output.expect_result(ends.second, sums);
}

// The documentation asks only that the function be associative.
CHECK(ReduceByKeyKeepsTheOrder) {
  const auto keys = source_of(Ints(300, 1)), values = source_of(counting(300));
  const auto key = room_for(1), value = room_for(1);
  compute::reduce_by_key(keys.begin(), keys.end(), values.begin(), key.begin(), value.begin(), later_on_device,
                         queue());
  value.expect_values("the last value", {299});
}

}  // namespace checks::algorithms
