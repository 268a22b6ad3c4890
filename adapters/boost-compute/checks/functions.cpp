// Function objects, closures and the adaptors of functional/.
#include <boost/compute/functional/bind.hpp>

#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(FunctionFromSource) {
  const auto make = [](const char* source) { return compute::make_function_from_source<int(int)>("step_up", source); };
  const auto by_one = make("int step_up(int x) { return x + 1; }");
  const auto by_two = make("int step_up(int x) { return x + 2; }");

  expect_elements("the first's results", transformed(Ints{1, 5}, by_one), {2, 6});
  expect_elements("those of its namesake", transformed(Ints{1, 5}, by_two), {3, 7});
  expect("== with a copy", by_one == compute::function<int(int)>(by_one), true);
  expect("!= with the namesake", by_one != by_two, true);
}

CHECK(ClosureSeesThePresentValue) {
  int factor = 2;
  BOOST_COMPUTE_CLOSURE(int, scaled, (int number), (factor), { return number * factor; });

  expect("the name", scaled.name(), "scaled");
  expect_elements("the results", transformed(Ints{1, 5}, scaled), {2, 10});
  factor = -3;
  expect_elements("the results after a change", transformed(Ints{1, 5}, scaled), {-3, -15});
}

CHECK(ClosureCapturesAVector) {
  auto table = on_device(Ints{10, 20, 30});
  int extra = 1;
  BOOST_COMPUTE_CLOSURE(int, looked_up, (int index), (table, extra), { return table[index] + extra; });
  expect_elements("the results", transformed(Ints{2, 0}, looked_up), {31, 11});
}

CHECK(Bind) {
  using compute::placeholders::_1;
  expect_elements("a bound first argument", transformed(Ints{1, 5}, compute::bind(compute::minus<int>(), 10, _1)),
                  {9, 5});
  expect_elements("two bound arguments", transformed(Ints{1, 5, 9}, compute::bind(compute::clamp<int>(), _1, 2, 7)),
                  {2, 5, 7});
}

CHECK(BindKeepsTheResultType) {
  const auto input = source_of<float>({1, 3});
  const auto halves = compute::make_transform_iterator(
      input.begin(), compute::bind(compute::multiplies<float>(), compute::placeholders::_1, 0.5F));
  const auto sums = room_for<float>(2, 0);
  compute::inclusive_scan(halves, halves + 2, sums.begin(), queue());
  sums.expect_values("the sums", {0.5F, 2});
}

// What the function makes of each element and the one before it.
template <class Function>
static Ints of_neighbours(const Ints& numbers, const Function& function) {
  const auto input = source_of(numbers);
  const auto output = room_for(numbers.size());
  compute::adjacent_difference(input.begin(), input.end(), output.begin(), function, queue());
  const auto results = output.values();
  return {results.begin() + 1, results.end()};
}

CHECK(Negations) {
  expect_elements("not1", transformed(Ints{1, 2}, compute::not1(odd_on_device)), {0, 1});
  expect_elements("not2", of_neighbours({1, 2, 2, 1}, compute::not2(compute::less<int>())), {1, 1, 0});
  expect_elements("logical_not", transformed(Ints{0, 2}, compute::logical_not<int>()), {1, 0});
}

template <class OnDevice>
static void expect_operator(const char* name, const Ints& expected) {
  if (point.at(0) == name) expect_elements("the results", of_neighbours({2, 13, 3, 3, 0}, OnDevice()), expected);
}

CHECK(Operator) {
  expect_operator<compute::divides<int>>("divides", {6, 0, 1, 0});
  expect_operator<compute::modulus<int>>("modulus", {1, 3, 0, 0});
  expect_operator<compute::not_equal_to<int>>("not_equal_to", {1, 1, 0, 1});
  expect_operator<compute::greater_equal<int>>("greater_equal", {1, 0, 1, 0});
  expect_operator<compute::less_equal<int>>("less_equal", {0, 1, 1, 1});
  expect_operator<compute::logical_and<int>>("logical_and", {1, 1, 1, 0});
  expect_operator<compute::logical_or<int>>("logical_or", {1, 1, 1, 1});
  expect_operator<compute::bit_and<int>>("bit_and", {0, 1, 3, 0});
  expect_operator<compute::bit_or<int>>("bit_or", {15, 15, 3, 3});
  expect_operator<compute::bit_xor<int>>("bit_xor", {15, 14, 0, 3});
  expect_operator<compute::shift_left<int>>("shift_left", {52, 24576, 24, 0});
  expect_operator<compute::shift_right<int>>("shift_right", {3, 0, 0, 0});
}

CHECK(MathFunction) {
  const std::map<std::string, std::pair<compute::function<float(float)>, float (*)(float)>> functions{
      {"sqrt", {compute::sqrt<float>(), std::sqrt}},    {"exp", {compute::exp<float>(), std::exp}},
      {"log", {compute::log<float>(), std::log}},       {"sin", {compute::sin<float>(), std::sin}},
      {"floor", {compute::floor<float>(), std::floor}}, {"round", {compute::round<float>(), std::round}}};
  const auto& [function, on_host] = functions.at(point.at(0));
  expect_elements("the results", transformed<float>(std::vector{0.25F, 2.5F}, function),
                  {on_host(0.25F), on_host(2.5F)}, 1e-3);
}

CHECK(Conversions) {
  expect_elements("identity", transformed(Ints{1, -5}, compute::identity<int>()), {1, -5});
  expect_elements("convert", transformed(std::vector{2.75F, -2.75F}, compute::convert<int>()), {2, -2});
  expect_elements("as", transformed(std::vector{1.0F}, compute::as<int>()), {0x3F800000});
}

CHECK(Popcount) { expect_elements("the counts", transformed(Ints{0, 7, -1}, compute::popcount<int>()), {0, 3, 32}); }

CHECK(Hash) {
  const auto hashes = transformed<cl_ulong>(Ints{1, 2, 1}, compute::hash<int>());
  expect("whether equal keys agree", hashes[0] == hashes[2], true);
  expect("whether 1 and 2 differ", hashes[0] != hashes[1], true);
}

// Applies the function to the addresses of 12 and 5. It must return the old values.
template <class Function>
static void expect_atomic(const char* subject, const Function& function, const Ints& expected) {
  const auto address = compute::make_function_from_source<int(int)>("address", "#define address(x) (&(x))");
  const Range cells({12, 5});
  const auto addresses = compute::make_transform_iterator(cells.begin(), address);
  const auto returned = room_for(2);

  compute::transform(addresses, addresses + 2, returned.begin(), function, queue());

  cells.expect_values(subject, expected);
  returned.expect_values("the returned values", {12, 5});
}

CHECK(Atomics) {
  using compute::placeholders::_1;
  const auto with_six = [](const compute::function<int(int*, int)>& function) {
    return compute::bind(function, _1, 6);
  };
  expect_atomic("atomic_add", with_six(compute::atomic_add<int>()), {18, 11});
  expect_atomic("atomic_sub", with_six(compute::atomic_sub<int>()), {6, -1});
  expect_atomic("atomic_xchg", with_six(compute::atomic_xchg<int>()), {6, 6});
  expect_atomic("atomic_min", with_six(compute::atomic_min<int>()), {6, 5});
  expect_atomic("atomic_max", with_six(compute::atomic_max<int>()), {12, 6});
  expect_atomic("atomic_and", with_six(compute::atomic_and<int>()), {4, 4});
  expect_atomic("atomic_or", with_six(compute::atomic_or<int>()), {14, 7});
  expect_atomic("atomic_xor", with_six(compute::atomic_xor<int>()), {10, 3});
  expect_atomic<compute::function<int(int*)>>("atomic_inc", compute::atomic_inc<int>(), {13, 6});
  expect_atomic<compute::function<int(int*)>>("atomic_dec", compute::atomic_dec<int>(), {11, 4});
  expect_atomic("atomic_cmpxchg", compute::bind(compute::atomic_cmpxchg<int>(), _1, 5, 6), {12, 6});
}

}  // namespace checks::algorithms
