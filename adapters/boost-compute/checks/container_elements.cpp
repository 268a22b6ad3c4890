// What a container's operator[] returns, against a reference to an int.
#include "fixtures.hpp"

namespace checks {

CHECK(ElementIsAssigned) {
  auto vector = on_device<int>({1, 2, 3, 4, 5});

  vector[1] = 20;
  vector.at(2) = vector[4];
  ++vector.front();
  vector.back() = -vector[3];

  expect("the elements", on_host(vector), {2, 20, 5, 4, -4});
}

// The write is on a queue of its own, and may return before it is complete even if it blocks. Every wait fails here.
CHECK(ElementAssignmentWaitsForItsWrite) {
  compute::vector<int> vector(4, context());

  expect_refusal<compute::opencl_error>("an assignment whose wait fails", [&] { vector[1] = 20; });
}

CHECK(ElementComparesWithAValue) {
  const auto vector = on_device<int>({5});
  const auto value = static_cast<int>(point_number());

  expect("<", vector[0] < value, 5 < value);
  expect("<=", vector[0] <= value, 5 <= value);
  expect(">", vector[0] > value, 5 > value);
  expect(">=", vector[0] >= value, 5 >= value);
  expect("==", vector[0] == value, 5 == value);
  expect("!=", vector[0] != value, 5 != value);
}

CHECK(ElementsCompareByValue) {
  const auto vector = on_device<int>({5, 5, 6});

  expect("== of equal elements", vector[0] == vector[1], true);
  expect("== of unequal elements", vector[0] == vector[2], false);
}

CHECK(ElementPostIncrementGivesTheOldValue) {
  auto vector = on_device<int>({5});

  expect<int>("the value of v[0]++", vector[0]++, 5);
  expect("the elements", on_host(vector), {6});
}

CHECK(ElementHasItsOwnAddress) {
  auto vector = on_device<int>({0, 1, 2, 3, 4, 5});

  expect("&v[1] - &v[0]", &vector[1] - &vector[0], 1);
}

}  // namespace checks
