// Lambda expressions, against the same expressions in C++.
#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

namespace lambda = compute::lambda;

CHECK(LambdaKeepsItsParentheses) {
  using lambda::_1;
  expect_elements("the results", transformed(Ints{1, 5, 30}, (_1 + 2) * 3 - (_1 - 4) % 7), {12, 20, 91});
}

CHECK(LambdaOfLogic) {
  using lambda::_1;
  expect_elements("the results", transformed(Ints{1, 5, 6, 30}, (_1 > 2 && _1 <= 5) || (_1 & 8) != 0), {0, 1, 0, 1});
}

CHECK(LambdaCallsBuiltInFunctions) {
  using lambda::_1;
  const auto results =
      transformed<float>(std::vector{-9.0F, 4.0F, 100.0F}, lambda::clamp(lambda::sqrt(lambda::fabs(_1)), 2.5F, 7.0F));
  expect_elements("the results", results, {3, 2.5F, 7}, 1e-5);
}

CHECK(LambdaSubtractsANegativeNumber) {
  const int offset = -2;
  expect_elements("the results", transformed(Ints{1, 5}, lambda::_1 - offset), {3, 7});
}

CHECK(LambdaOfALambda) {
  const auto input = source_of({1, 5});
  const auto first =
      compute::make_transform_iterator(compute::make_transform_iterator(input.begin(), lambda::_1 + 1), lambda::_1 * 2);
  expect_elements("the results", read_on_device(first, first + 2), {4, 12});
}

CHECK(LambdaBecomesAFunction) {
  const compute::function<int(int)> next = lambda::_1 + 1;
  expect_elements("the results", transformed(Ints{1, 5}, next), {2, 6});
}

CHECK(TwoLambdasBecomeFunctions) {
  const compute::function<int(int)> next = lambda::_1 + 1;
  const compute::function<int(int)> doubled = lambda::_1 * 2;
  const auto input = source_of({1, 5});
  const auto first = compute::make_transform_iterator(compute::make_transform_iterator(input.begin(), next), doubled);
  expect_elements("the results", read_on_device(first, first + 2), {4, 12});
}

CHECK(LambdaMakesAndTakesPairs) {
  using lambda::_1;
  const auto pairs = transformed<std::pair<int, int>>(Ints{1, 5}, lambda::make_pair(_1, _1 * 2));
  expect_elements("the pairs", pairs, {{1, 2}, {5, 10}});
  expect_elements("their differences", transformed(pairs, lambda::get<1>(_1) - lambda::get<0>(_1)), {1, 5});
}

CHECK(LambdaMakesTuples) {
  const auto tuple = transformed<boost::tuple<int, int>>(Ints{5}, lambda::make_tuple(lambda::_1, lambda::_1 * 2)).at(0);
  expect_elements("the members", Ints{tuple.get<0>(), tuple.get<1>()}, {5, 10});
}

CHECK(LambdaGroupsItsRightOperand) {
  using lambda::_1;
  expect_elements("the results", transformed(Ints{1, 5, 30}, 100 - (_1 + 4)), {95, 91, 66});
}

}  // namespace checks::algorithms
