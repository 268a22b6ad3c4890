// The iterators that kernels read and write through.
#include <boost/compute/iterator/strided_iterator.hpp>

#include "algorithm_fixtures.hpp"

namespace checks::algorithms {

CHECK(BufferIterator) {
  const Range range({10, 20, 30, 40});
  compute::buffer_iterator<int> position;

  position = compute::make_buffer_iterator<int>(range.buffer(), 4);
  expect("the index", position.get_index(), 4);
  expect("whether it has the buffer", position.get_buffer() == range.buffer(), true);
  expect("what it reads", position.read(queue()), 20);
  (++position).write(-1, queue());
  expect("the element before", static_cast<int>(*--position), 20);

  range.expect_values("the elements", {10, 20, -1, 40});
}

CHECK(ConstantBufferIterator) {
  const Range range({10, 20, 30, 40});
  compute::constant_buffer_iterator<int> first;

  first = compute::make_constant_buffer_iterator<int>(range.buffer(), 4);

  expect("the index", first.get_index(), 4);
  expect("whether it has the buffer", first.get_buffer() == range.buffer(), true);
  expect_elements("the elements", read_on_device(first, first + 3), {20, 30, 40});
}

CHECK(ConstantBufferIteratorOnTheHost) {
  const Range range({10, 20, 30, 40}, 0);
  expect("the element", static_cast<int>(*compute::make_constant_buffer_iterator<int>(range.buffer(), 2)), 30);
}

CHECK(ConstantIterator) {
  auto first = compute::make_constant_iterator(0);
  first = compute::make_constant_iterator(-7, 2);
  expect("the index", first.get_index(), 2);
  expect_elements("the elements", read_on_device(first, compute::make_constant_iterator(-7, 5)), {-7, -7, -7});
}

CHECK(CountingIterator) {
  auto first = compute::make_counting_iterator(0);
  first = compute::make_counting_iterator(-5);
  expect("the index", first.get_index(), 0);
  expect_elements("the elements", read_on_device(first, first + 7), counting(7, -5));
}

CHECK(DiscardIterator) {
  const auto input = source_of({1, 2, 3, 5});
  compute::discard_iterator first;
  first = compute::make_discard_iterator(10);

  expect("the start", first - compute::make_discard_iterator(), 10);
  expect("the length of a copy", compute::copy(input.begin(), input.end(), first, queue()) - first, 4);
  expect("the length of copy_if", compute::copy_if(input.begin(), input.end(), first, odd_on_device, queue()) - first,
         3);
}

CHECK(FunctionInputIterator) {
  BOOST_COMPUTE_FUNCTION(int, twelve, (), { return 12; });
  BOOST_COMPUTE_FUNCTION(int, eleven, (), { return 11; });
  auto first = compute::make_function_input_iterator(twelve);

  first = compute::make_function_input_iterator(eleven, 2);

  expect("the index", first.get_index(), 2);
  expect_elements("the elements", read_on_device(first, first + 3), {11, 11, 11});
}

CHECK(PermutationIterator) {
  const auto elements = source_of({10, 20, 30, 40}), indexes = source_of({3, 0, 0, 2});
  auto first = compute::make_permutation_iterator(indexes.end(), elements.end());

  first = compute::make_permutation_iterator(elements.begin(), indexes.begin());

  expect("the index", first.get_index(), elements.begin().get_index());
  expect("whether it has the buffer", first.get_buffer() == elements.buffer(), true);
  expect_elements("the elements",
                  read_on_device(first, compute::make_permutation_iterator(elements.end(), indexes.end())),
                  {40, 10, 10, 30});
}

CHECK(PermutationIteratorAdvances) {
  const Range elements({10, 20, 30, 40}), indexes({3, 0, 0, 2});
  const auto first = compute::make_permutation_iterator(elements.begin(), indexes.begin());
  expect_elements("the elements", read_on_device(first + 1, first + 4), {10, 10, 30});
}

CHECK(StridedIterator) {
  const auto range = source_of(counting(point_number()));
  auto first = compute::make_strided_iterator(range.end(), 1);
  Ints expected;
  for (int number = 0; number < static_cast<int>(point_number()); number += 3) expected.push_back(number);

  first = compute::make_strided_iterator(range.begin(), 3);
  const auto last = compute::make_strided_iterator_end(range.begin(), range.end(), 3);

  expect("the index of the next", (first + 1).get_index(), range.at(3).get_index());
  expect("whether it has the buffer", first.get_buffer() == range.buffer(), true);
  expect_elements("the elements", read_on_device(first, last), expected);
}

CHECK(StridedIteratorOverNothing) {
  const auto range = room_for(0);
  const auto last = compute::make_strided_iterator_end(range.begin(), range.end(), 3);
  expect("the length", last - compute::make_strided_iterator(range.begin(), 3), 0);
}

CHECK(TransformIterator) {
  const auto range = source_of({1, 2, 3, 4});
  auto first = compute::make_transform_iterator(range.begin(), tripled_on_device);

  first = compute::make_transform_iterator(range.at(1), tripled_on_device);

  expect("the index", first.get_index(), range.at(1).get_index());
  expect("whether it has the buffer", first.get_buffer() == range.buffer(), true);
  expect_elements("the elements", read_on_device(first, first + 3), {6, 9, 12});
  expect("the element on the host", *first, 6);
}

CHECK(ZipIterator) {
  const auto left = source_of({1, 2, 3}), right = source_of({10, 20, 30});
  auto first = compute::make_zip_iterator(boost::make_tuple(left.end(), right.end()));
  const auto last = first;
  const auto output = room_for(2);

  first = compute::make_zip_iterator(boost::make_tuple(left.begin(), right.begin())) + 1;
  compute::transform(first, last, output.begin(), compute::get<1>(), queue());

  left.expect_position("the first iterator", boost::get<0>(first.get_iterator_tuple()), 1);
  output.expect_values("the second elements", {20, 30});
}

// The documentation of copy names transform_iterator among those that it takes.
CHECK(CopyFromAnAdaptorToTheHost) {
  const auto range = source_of({1, 2, 3, 4}), indexes = source_of({3, 0});
  const auto expect_copy = [](const char* subject, const auto& first, const Ints& expected) {
    Ints copy(2);
    compute::copy(first, first + 2, copy.begin(), queue());
    expect_elements(subject, copy, expected);
  };
  expect_copy("transform_iterator", compute::make_transform_iterator(range.begin(), tripled_on_device), {3, 6});
  expect_copy("strided_iterator", compute::make_strided_iterator(range.begin(), 2), {1, 3});
  expect_copy("permutation_iterator", compute::make_permutation_iterator(range.begin(), indexes.begin()), {4, 1});
}

CHECK(AdaptorsOnTheHost) {
  BOOST_COMPUTE_FUNCTION(int, eleven, (), { return 11; });
  const auto range = source_of({1, 2});
  expect("function_input_iterator", *compute::make_function_input_iterator(eleven), 11);
  expect("zip_iterator", boost::get<1>(*compute::make_zip_iterator(boost::make_tuple(range.begin(), range.at(1)))), 2);
}

}  // namespace checks::algorithms
