// array, string, stack and mapped_view, against their namesakes and the host's memory.
#include <boost/compute/container/stack.hpp>

#include "container_helpers.hpp"

namespace checks {

using ArrayOfThree = compute::array<int, 3>;

static ArrayOfThree array_of(const boost::array<int, 3>& numbers) { return {numbers, context()}; }

CHECK(ArrayGivesItsElements) {
  auto array = array_of({4, 5, 6});

  expect_element_access(array, std::vector{4, 5, 6});
  expect_iterators_span(array, 3);
  expect("max_size()", array.max_size(), 3);
  expect("the buffer's bytes", array.get_buffer().size(), 3 * sizeof(int));
}

CHECK(ArrayCopiesAreIndependent) {
  auto original = array_of({4, 5, 6});
  const ArrayOfThree copy(original);
  ArrayOfThree assigned(context());

  assigned = original;
  original = boost::array<int, 3>{7, 8, 9};

  expect("the copy", elements_of(copy), {4, 5, 6});
  expect("the assigned copy", elements_of(assigned), {4, 5, 6});
  expect("the original", elements_of(original), {7, 8, 9});
}

CHECK(ArrayFillsAndSwaps) {
  auto left = array_of({4, 5, 6});
  ArrayOfThree right(context());

  right.fill(9);
  left.swap(right);

  expect("the left array", elements_of(left), {9, 9, 9});
  expect("the right array", elements_of(right), {4, 5, 6});
}

CHECK(ArrayIteratesBackwards) {
  auto array = array_of({4, 5, 6});

  expect_reverse_iterators_span(array);
}

static compute::string device_string(const char* text) {
  auto& maker = system_queue();
  compute::string made(text);
  maker.finish();
  return made;
}

static std::string host_string(const compute::string& text) {
  const auto letters = elements_of(text, system_queue());
  return {letters.begin(), letters.end()};
}

CHECK(StringIsMadeFromText) {
  const auto whole = device_string("compute");

  expect("the C string", host_string(whole), "compute");
  expect("its length()", whole.length(), 7);
  expect("a counted string", host_string(compute::string("compute", 4)), "comp");
  expect("a repeated letter", host_string(compute::string(std::size_t{3}, 'x')), "xxx");
  expect("a range", host_string(compute::string(whole.begin() + 3, whole.end() - 1)), "put");
  expect("no text", host_string(compute::string("")), "");
  expect("empty() of a new string", compute::string().empty(), true);
}

CHECK(StringGivesItsLetters) {
  auto text = device_string("abcd");
  std::ostringstream stream;

  stream << text;

  expect("the printed text", stream.str(), "abcd");
  expect_element_access(text, std::vector<cl_char>{'a', 'b', 'c', 'd'});
  expect_iterators_span(text, 4);
}

CHECK(StringCopiesAndSwaps) {
  auto left = device_string("left");
  auto right = device_string("the right");
  const compute::string copy(left);
  compute::string assigned;

  assigned = right;
  left.swap(right);
  right.clear();

  expect("the copy", host_string(copy), "left");
  expect("the assigned copy", host_string(assigned), "the right");
  expect("the swapped string", host_string(left), "the right");
  expect("the cleared string", host_string(right), "");
}

CHECK(StringReservesAndShrinks) {
  auto text = device_string("compute");

  expect_capacity_follows_requests(text, system_queue());
}

CHECK(StringIteratesBackwards) {
  auto text = device_string("abc");

  expect_reverse_iterators_span(text);
}

CHECK(Substring) {
  const auto start = point_number(0);
  const auto count = point_number(1);

  expect("the part", host_string(device_string("abcdefgh").substr(start, count)),
         std::string("abcdefgh").substr(start, count));
}

CHECK(StringFinds) {
  const std::string expected = "one two one";
  const auto text = device_string(expected.c_str());
  auto word = device_string("one");

  for (const std::size_t start : {0, 1, 8}) {
    expect("the place of a letter", text.find('w', start), expected.find('w', start));
    expect("the place of a string", text.find(word, start), expected.find("one", start));
    expect("the place of a C string", text.find("two", start), expected.find("two", start));
  }
}

CHECK(StackGivesTheLastValueFirst) {
  system_queue();
  compute::stack<int> stack;
  compute::stack<int> assigned;
  for (const int number : {1, 2, 3, 4, 5, 6}) stack.push(number);
  const compute::stack<int> copy(stack);
  assigned = stack;

  std::vector<int> popped;
  for (; !stack.empty() && popped.size() < 10; stack.pop()) popped.push_back(stack.top());

  expect("the popped values", popped, {6, 5, 4, 3, 2, 1});
  expect("the copy's size", copy.size(), 6);
  expect("the assigned copy's top", assigned.top(), 6);
}

CHECK(MappedViewShowsHostMemory) {
  std::vector<int> numbers{1, 2, 3, 4, 5};
  compute::mapped_view<int> view(numbers.data(), 5, context());
  const compute::mapped_view<int> copy(view);
  compute::mapped_view<int> assigned;

  assigned = view;

  expect("the elements", elements_of(assigned), {1, 2, 3, 4, 5});
  expect_iterators_span(view, 5);
  expect_that("the host pointers", view.get_host_ptr() == numbers.data() && copy.get_host_ptr() == numbers.data(),
              "the given one");
}

CHECK(MappedViewOfConstantsIsReadOnly) {
  const std::vector<int> numbers{1, 2, 3};
  const compute::mapped_view<int> view(numbers.data(), 3, context());

  expect("the flags", view.get_buffer().get_memory_flags(), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR);
  expect("the elements", elements_of(view), numbers);
}

CHECK(MappedViewCarriesChangesBothWays) {
  std::vector<int> numbers{1, 2, 3, 4};
  compute::mapped_view<int> view(numbers.data(), 4, context());
  const int nine = 9;

  queue().enqueue_write_buffer(view.get_buffer(), sizeof nine, sizeof nine, &nine);
  view.map(queue());
  expect("the host's memory", numbers, {1, 9, 3, 4});
  numbers[2] = 8;
  view.unmap(queue());

  expect("the view", elements_of(view), {1, 9, 8, 4});
}

CHECK(MappedViewResizes) {
  std::vector<int> numbers{1, 2, 3, 4};
  compute::mapped_view<int> view(numbers.data(), 2, context());

  view.resize(4);

  expect("the elements", elements_of(view), {1, 2, 3, 4});
}

}  // namespace checks
