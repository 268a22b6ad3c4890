// extents and dim.
#include "fixtures.hpp"

namespace checks {

CHECK(ExtentsHoldTheirComponents) {
  using Sizes = std::vector<std::size_t>;
  auto box = compute::dim(4, 9, 2);
  const auto& fixed = box;

  box[1] = 3;

  expect("the components", Sizes(box.begin(), box.end()), {4, 3, 2});
  expect("those of a constant", Sizes(fixed.begin(), fixed.end()), {4, 3, 2});
  expect("those from cbegin()", Sizes(box.cbegin(), box.cend()), {4, 3, 2});
  expect("size(), linear(), [2] and data()", Sizes{box.size(), box.linear(), fixed[2], *fixed.data()}, {3, 24, 2, 4});
}

CHECK(ExtentsCompareByValue) {
  expect("== of zeros", compute::extents<2>() == compute::dim(0, 0), true);
  expect("!= of a repeated value", compute::extents<2>(5) != compute::dim(5, 5), false);
  expect("== and != of others",
         std::vector<int>{compute::dim(1, 2) == compute::dim(1, 3), compute::dim(1, 2) != compute::dim(1, 3)}, {0, 1});
}

CHECK(LargeExtentsHaveTheirProduct) {
  expect("linear()", compute::dim(2048, 2048, 1024).linear(), std::size_t{1} << 32);
}

}  // namespace checks
