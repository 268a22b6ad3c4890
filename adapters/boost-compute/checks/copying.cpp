// Algorithms that copy and fill, against the C++ standard library.
#include <boost/compute/algorithm/scatter_if.hpp>
#include <list>

#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(CopyBetweenHostAndDevice) {
  const auto numbers = numbers_between(-100, 100);
  const auto first = room_for(numbers.size());
  const auto second = room_for(numbers.size(), 5);
  Ints back(numbers.size());

  first.expect_result(compute::copy(numbers.begin(), numbers.end(), first.begin(), queue()), numbers);
  second.expect_result(compute::copy_n(first.begin(), numbers.size(), second.begin(), queue()), numbers);
  const auto end = compute::copy(second.begin(), second.end(), back.begin(), queue());

  expect_elements("the copy on the host", back, numbers);
  expect("the returned position on the host", end - back.begin(), std::ssize(back));
}

CHECK(CopyConverts) {
  const auto numbers = numbers_between(-100, 100);
  const std::vector<float> reals(numbers.begin(), numbers.end());
  const auto on_device = room_for<float>(numbers.size());
  Ints back(numbers.size());

  on_device.expect_result(compute::copy(numbers.begin(), numbers.end(), on_device.begin(), queue()), reals);
  compute::copy(on_device.begin(), on_device.end(), back.begin(), queue());

  expect_elements("the copy on the host", back, numbers);
  expect_elements("the copy on the device", read_on_device(on_device.begin(), on_device.end()), numbers);
}

CHECK(CopyWithAList) {
  const auto numbers = numbers_between(-100, 100);
  const std::list<int> list(numbers.begin(), numbers.end());
  const auto range = room_for(numbers.size());
  std::list<int> back(numbers.size());

  range.expect_result(compute::copy(list.begin(), list.end(), range.begin(), queue()), numbers);
  compute::copy(range.begin(), range.end(), back.begin(), queue());

  expect_elements("the list", Ints(back.begin(), back.end()), numbers);
}

CHECK(CopyAsync) {
  const auto numbers = numbers_between(-100, 100);
  const auto first = room_for(numbers.size());
  const auto second = room_for(numbers.size(), 5);
  Ints back(numbers.size());

  first.expect_result(compute::copy_async(numbers.begin(), numbers.end(), first.begin(), queue()).get(), numbers);
  second.expect_result(compute::copy_async(first.begin(), first.end(), second.begin(), queue()).get(), numbers);
  compute::copy_async(second.begin(), second.end(), back.begin(), queue()).wait();

  expect_elements("the copy on the host", back, numbers);
}

CHECK(CopyPassesOnItsWaitList) {
  Ints numbers{1, 2, 3};
  const auto first = room_for(3);
  const auto second = room_for(3);
  const compute::wait_list earlier =
      compute::copy_async(numbers.begin(), numbers.end(), first.begin(), queue()).get_event();

  compute::copy(numbers.begin(), numbers.end(), second.begin(), queue(), earlier);
  compute::copy(first.begin(), first.end(), second.begin(), queue(), earlier);
  compute::copy(compute::make_counting_iterator(0), compute::make_counting_iterator(3), second.begin(), queue(),
                earlier);
  compute::copy(second.begin(), second.end(), numbers.begin(), queue(), earlier);

  for (const auto* call :
       {"clEnqueueWriteBuffer", "clEnqueueCopyBuffer", "clEnqueueNDRangeKernel", "clEnqueueReadBuffer"})
    expect_sent(call, "num_events_in_wait_list", 1);
}

CHECK(Fill) {
  const auto count = point_number();
  const auto range = room_for(count);

  compute::fill(range.begin(), range.end(), 7, queue());
  range.expect_values("the result of fill", Ints(count, 7));
  compute::fill_n(range.begin(), count, -8, queue());
  range.expect_values("the result of fill_n", Ints(count, -8));
  if (const auto filled = compute::fill_async(range.begin(), range.end(), 9, queue()); filled.valid()) filled.wait();
  range.expect_values("the result of fill_async", Ints(count, 9));
}

CHECK(Iota) {
  const auto range = room_for(point_number());
  compute::iota(range.begin(), range.end(), -5, queue());
  range.expect_values("the numbers", counting(point_number(), -5));
}

CHECK(IotaOfLongsFromBelowZero) {
  const auto range = room_for<cl_long>(4);
  compute::iota(range.begin(), range.end(), cl_long{-2}, queue());
  range.expect_values("the numbers", {-2, -1, 0, 1});
}

CHECK(Generate) {
  BOOST_COMPUTE_FUNCTION(int, eleven, (), { return 11; });
  const auto count = point_number();
  const auto whole = room_for(count);
  const auto counted = room_for(count);

  compute::generate(whole.begin(), whole.end(), eleven, queue());
  compute::generate_n(counted.begin(), count, eleven, queue());

  whole.expect_values("the result of generate", Ints(count, 11));
  counted.expect_values("the result of generate_n", Ints(count, 11));
}

CHECK(SwapRanges) {
  const auto left = numbers_between(-100, 100);
  const auto right = numbers_between(-100, 100, 2);
  const Range first(left);
  const Range second(right, 5);

  second.expect_result(compute::swap_ranges(first.begin(), first.end(), second.begin(), queue()), left);

  first.expect_values("the first range", right);
}

CHECK(Gather) {
  const auto indexes = numbers_between(0, 49);
  const auto map = source_of(indexes);
  const auto input = source_of(counting(50, 1000));
  const auto output = room_for(indexes.size());

  compute::gather(map.begin(), map.end(), input.begin(), output.begin(), queue());

  auto expected = indexes;
  for (auto& number : expected) number += 1000;
  output.expect_values("the result", expected);
}

// The point is the ranges' offset in their buffers. The guards are as long, to keep a doubled offset in bounds.
CHECK(Scatter) {
  const Range input({10, 20, 30, 40, 50}, point_number());
  const auto map = source_of({4, 2, 0, 1, 3});
  const auto output = room_for(5, point_number());

  compute::scatter(input.begin(), input.end(), map.begin(), output.begin(), queue());

  output.expect_values("the result", {30, 40, 20, 50, 10});
}

CHECK(ScatterIf) {
  const Range input({10, 20, 30, 40, 50}, point_number());
  const auto map = source_of({4, 2, 0, 1, 3});
  const auto stencil = source_of({1, 0, 2, 3, 0});
  const auto output = room_for(5, point_number());

  compute::scatter_if(input.begin(), input.end(), map.begin(), stencil.begin(), output.begin(), odd_on_device, queue());
  output.expect_values("the result with a predicate", {0, 40, 0, 0, 10});
  compute::scatter_if(input.begin(), input.end(), map.begin(), stencil.begin(), output.begin(), queue());
  output.expect_values("the result", {30, 40, 0, 0, 10});
}

}  // namespace checks::algorithms
