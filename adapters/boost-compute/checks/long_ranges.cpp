// Ranges so long that the algorithms take other ways, or that a float cannot hold their length.
#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

// Just above 2^24. As a float it is one less, which every likely number of shares divides, so that the last is lost.
static std::size_t more_than_a_float_holds() {
  const std::size_t units = device().compute_units();
  const auto step = std::lcm(std::size_t{1024}, units * (units + 1));
  const auto count = ((1 << 24) + step - 1) / step * step + 1;
  if (device().max_memory_alloc_size() < (count + 6) * sizeof(int))
    throw Lacking{"its buffers are too small", "device"};
  return count;
}

static Range<int> zeros_and_a_last_one() {
  Ints numbers(more_than_a_float_holds());
  numbers.back() = 1;
  return source_of(numbers);
}

CHECK(ScansOfLongRanges) {
  auto numbers = numbers_between(-100, 100);
  const auto input = source_of(numbers);
  const auto sums = room_for(numbers.size(), 0);
  Ints expected(numbers.size());

  std::inclusive_scan(numbers.begin(), numbers.end(), expected.begin());
  sums.expect_result(compute::inclusive_scan(input.begin(), input.end(), sums.begin(), queue()), expected);
  std::exclusive_scan(numbers.begin(), numbers.end(), expected.begin(), 5);
  sums.expect_result(compute::exclusive_scan(input.begin(), input.end(), sums.begin(), 5, queue()), expected);
}

CHECK(ScanOfMillions) {
  const auto count = more_than_a_float_holds();
  const auto input = source_of(Ints(count, 1));
  const auto sums = room_for(count, 0);

  compute::inclusive_scan(input.begin(), input.end(), sums.begin(), queue());

  expect_that("the sums", sums.values() == counting(count, 1), "1, 2, 3 and so on to the end");
}

CHECK(TransformOfMillions) {
  const auto input = zeros_and_a_last_one();
  const auto output = room_for(input.end() - input.begin());
  compute::transform(input.begin(), input.end(), output.begin(), tripled_on_device, queue());
  expect("the last element", (output.end() - 1).read(queue()), 3);
}

CHECK(ReduceOfMillions) {
  const auto input = zeros_and_a_last_one();
  int sum = -1;
  compute::reduce(input.begin(), input.end(), &sum, queue());
  expect("the sum", sum, 1);
}

CHECK(FindAmongMillions) {
  const auto range = zeros_and_a_last_one();
  expect("the distance from the end",
         range.end() - compute::find_if(range.begin(), range.end(), odd_on_device, queue()), 1);
}

CHECK(GreatestOfMillions) {
  const auto range = zeros_and_a_last_one();
  expect("the greatest", compute::max_element(range.begin(), range.end(), queue()).read(queue()), 1);
}

// The serial numbers rise, so a stable sort by key sorts fully. Buckets do that on the host in little time.
CHECK(StableSortOfMillions) {
  const auto numbers = keyed(point_number());
  const Range range(numbers);

  compute::stable_sort(range.begin(), range.end(), by_key_on_device, queue());

  std::vector<Ints> buckets(128);
  for (const int number : numbers) buckets[number >> 24].push_back(number);
  Ints expected;
  for (const auto& bucket : buckets) expected.insert(expected.end(), bucket.begin(), bucket.end());
  range.expect_values("the elements", expected);
}

}  // namespace checks::algorithms
