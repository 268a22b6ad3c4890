// Prefix sums, against the C++ standard library.
#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(InclusiveScan) {
  auto numbers = numbers_between(-100, 100);
  const auto input = source_of(numbers);
  const auto sums = room_for(numbers.size(), 0);

  const auto end = compute::inclusive_scan(input.begin(), input.end(), sums.begin(), queue());

  std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
  sums.expect_result(end, numbers);
}

CHECK(ExclusiveScan) {
  auto numbers = numbers_between(-100, 100);
  const auto input = source_of(numbers);
  const auto sums = room_for(numbers.size(), 0);

  const auto end = compute::exclusive_scan(input.begin(), input.end(), sums.begin(), 5, queue());

  std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), 5);
  sums.expect_result(end, numbers);
}

CHECK(ScansInPlace) {
  auto numbers = numbers_between(-1, 1);
  const Range range(numbers, 0);

  std::exclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), 0);
  range.expect_result(compute::exclusive_scan(range.begin(), range.end(), range.begin(), queue()), numbers);
  std::partial_sum(numbers.begin(), numbers.end(), numbers.begin());
  range.expect_result(compute::partial_sum(range.begin(), range.end(), range.begin(), queue()), numbers);
}

CHECK(ScanIntoASubRange) {
  const auto input = source_of(Ints(point_number(), 1));
  const auto sums = room_for(point_number());
  sums.expect_result(compute::inclusive_scan(input.begin(), input.end(), sums.begin(), queue()),
                     counting(point_number(), 1));
}

CHECK(InclusiveScanOfMaxima) {
  auto numbers = numbers_between(-100000, -1);
  const auto input = source_of(numbers);
  const auto maxima = room_for(numbers.size(), 0);

  const auto end = compute::inclusive_scan(input.begin(), input.end(), maxima.begin(), compute::max<int>(), queue());

  std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), std::ranges::max);
  maxima.expect_result(end, numbers);
}

CHECK(ExclusiveScanOfProducts) {
  const auto input = source_of(Ints(point_number(), 1));
  const auto products = room_for(point_number(), 0);
  compute::exclusive_scan(input.begin(), input.end(), products.begin(), 5, compute::multiplies<int>(), queue());
  products.expect_values("the products", Ints(point_number(), 5));
}

// The documentation asks only that the operator be associative.
CHECK(ScanKeepsTheOrder) {
  const auto input = source_of(counting(200));
  const auto latest = room_for(200, 0);
  compute::inclusive_scan(input.begin(), input.end(), latest.begin(), later_on_device, queue());
  latest.expect_values("the latest elements", counting(200));
}

CHECK(ScanIntoAWiderType) {
  const auto input = source_of<cl_uchar>({200, 200, 200});
  const auto sums = room_for(3, 0);
  compute::exclusive_scan(input.begin(), input.end(), sums.begin(), queue());
  sums.expect_values("the sums", {0, 200, 400});
}

CHECK(ScanOnOneComputeUnit) {
  if (device().compute_units() != 1) throw Lacking{"it cannot be held to one compute unit", "device"};
  const auto input = source_of(Ints(65536, 1));
  const auto sums = room_for(65536, 0);
  sums.expect_result(compute::inclusive_scan(input.begin(), input.end(), sums.begin(), queue()), counting(65536, 1));
}

}  // namespace checks::algorithms
