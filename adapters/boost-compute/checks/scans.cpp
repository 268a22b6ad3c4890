// Prefix sums, against the C++ standard library.
#include <numeric>

#include "fixtures.hpp"

namespace checks {

CHECK(InclusiveScan) {
  auto numbers = random_ints(point_number(), -100, 100);
  const auto input = on_device(numbers);
  compute::vector<int> sums(numbers.size(), context());

  const auto end = compute::inclusive_scan(input.begin(), input.end(), sums.begin(), queue());

  std::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin());
  expect_elements("the sums", on_host(sums), numbers);
  expect("the returned position", end - sums.begin(), std::ssize(numbers));
}

}  // namespace checks
