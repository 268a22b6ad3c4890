// valarray, against std::valarray.
#include <boost/compute/container/valarray.hpp>
#include <future>
#include <thread>
#include <valarray>

#include "container_helpers.hpp"

namespace checks {

using Valarray = compute::valarray<int>;

// Positive, so that they may be divisors and be shifted.
static std::valarray<int> host_valarray(std::size_t length, unsigned seed = 1) {
  system_queue();
  return {random_ints(length, 1, 9, seed).data(), length};
}

template <class Value>
static void expect_valarray(
    const char* subject, const compute::valarray<Value>& got,
    const std::valarray<std::conditional_t<std::is_same_v<Value, char>, bool, Value>>& expected) {
  std::vector<Value> copy(got.size());
  if (!copy.empty()) system_queue().enqueue_read_buffer(got.get_buffer(), 0, copy.size() * sizeof(Value), copy.data());
  expect_elements(subject, copy, std::vector<Value>(std::begin(expected), std::end(expected)));
}

CHECK(ValarrayIsMadeFromHostValues) {
  const auto numbers = host_valarray(point_number());
  Valarray assigned;

  assigned = numbers;

  expect_valarray("the copy of a std::valarray", Valarray(numbers), numbers);
  expect_valarray("the copy of an array", Valarray(&numbers[0], numbers.size()), numbers);
  expect_valarray("the assigned values", assigned, numbers);
  expect_valarray("a repeated value", Valarray(7, numbers.size()), std::valarray<int>(7, numbers.size()));
}

CHECK(ValarrayCopiesAreIndependent) {
  const auto numbers = host_valarray(33);
  Valarray original(numbers);
  const Valarray copy(original);
  Valarray assigned(std::size_t{2});

  assigned = original;
  original.resize(5, 3);

  expect_valarray("the copy", copy, numbers);
  expect_valarray("the assigned copy", assigned, numbers);
  expect_valarray("the resized original", original, std::valarray<int>(3, 5));
}

CHECK(NewValarrayIsEmpty) {
  expect("the size for int", Valarray(context()).size(), 0);
  expect("the size for char", compute::valarray<char>(context()).size(), 0);
}

CHECK(ValarrayWorksInAGivenContext) {
  const Valarray sevens(7, 3, context());

  expect("the sum", sevens.sum(), 21);
}

CHECK(ValarrayGivesItsElements) {
  auto numbers = host_valarray(5);
  Valarray values(numbers);
  system_queue().finish();

  values[1] = numbers[1] = 20;

  expect<int>("[4]", std::as_const(values)[4], numbers[4]);
  expect_valarray("the elements", values, numbers);
}

// The queue is held until the element has been read, or for a second if the read waits.
CHECK(ValarrayElementFollowsAnOperation) {
  Valarray values(host_valarray(4));
  system_queue().finish();
  values[0] = 5;
  compute::user_event gate(system_queue().get_context());
  system_queue().enqueue_barrier(gate);
  values += values;
  std::promise<void> read;
  const std::jthread opener([&] {
    read.get_future().wait_for(std::chrono::seconds(1));
    gate.set_status(CL_COMPLETE);
  });

  const int first = values[0];
  read.set_value();
  gate.wait();
  system_queue().finish();

  expect("the doubled element", first, 10);
}

CHECK(ValarrayReduces) {
  const std::valarray<int> numbers = host_valarray(point_number()) - 20;
  const Valarray values(numbers);
  system_queue().finish();

  expect("min()", values.min(), numbers.min());
  expect("max()", values.max(), numbers.max());
  expect("sum()", values.sum(), numbers.sum());
}

CHECK(ValarrayUnaryOperators) {
  const std::valarray<int> numbers = host_valarray(33) - 5;
  const Valarray values(numbers);

  expect_valarray("+a", +values, +numbers);
  expect_valarray("-a", -values, -numbers);
  expect_valarray("~a", ~values, ~numbers);
  expect_valarray("!a", !values, !numbers);
  expect_valarray("apply()", values.apply(compute::abs<int>()), std::abs(numbers));
}

CHECK(ValarrayBinaryOperators) {
  const auto left = host_valarray(33);
  const auto right = host_valarray(33, 2);
  const Valarray a(left);
  const Valarray b(right);

  expect_valarray("a + b", a + b, left + right);
  expect_valarray("a / b", a / b, left / right);
  expect_valarray("a << b", a << b, left << right);
  expect_valarray("3 - a", 3 - a, 3 - left);
  expect_valarray("a - 3", a - 3, left - 3);
  expect_valarray("a >= b", a >= b, left >= right);
  expect_valarray("5 < a", 5 < a, 5 < left);
}

CHECK(ValarrayCompoundAssignments) {
  auto numbers = host_valarray(33);
  const auto others = host_valarray(33, 2);
  Valarray values(numbers);
  const auto change = [](auto& target, const auto& operand) {
    target *= operand;
    target += operand;
    target ^= operand;
    target %= 7;
    target -= 3;
  };

  change(values, Valarray(others));

  change(numbers, others);
  expect_valarray("the elements", values, numbers);
}

}  // namespace checks
