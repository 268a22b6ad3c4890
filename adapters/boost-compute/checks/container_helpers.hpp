// What the checks of several containers share.
#pragma once

#include <utility>

#include "fixtures.hpp"

namespace checks {

// Strings, stacks and valarrays work on no other queue.
inline compute::command_queue& system_queue() {
  if (compute::system::default_device() != device()) throw Lacking{"this is not the default device", "device"};
  return compute::system::default_queue();
}

// By a plain read.
template <class Container>
auto elements_of(const Container& container, compute::command_queue& reader = queue()) {
  std::vector<typename Container::iterator::value_type> copy(container.size());
  const auto bytes = copy.size() * sizeof copy[0];
  if (bytes > 0) reader.enqueue_read_buffer(container.begin().get_buffer(), 0, bytes, copy.data());
  return copy;
}

template <class Container>
void expect_iterators_span(Container& container, std::size_t length) {
  const auto& fixed = container;
  const std::vector<std::size_t> places{container.begin().get_index(), fixed.begin().get_index(),
                                        fixed.cbegin().get_index(),    container.end().get_index(),
                                        fixed.end().get_index(),       fixed.cend().get_index()};
  expect("the places of the three beginnings and ends", places, {0, 0, 0, length, length, length});
  expect("size()", fixed.size(), length);
  expect("empty()", fixed.empty(), length == 0);
}

template <class Container>
void expect_reverse_iterators_span(Container& container) {
  const auto& fixed = container;
  const auto last = fixed.end();
  const auto first = fixed.begin();
  expect("the distances of each rbegin().base() from end()",
         std::vector{container.rbegin().base() - last, fixed.rbegin().base() - last, fixed.crbegin().base() - last},
         {0, 0, 0});
  expect("the distances of each rend().base() from begin()",
         std::vector{container.rend().base() - first, fixed.rend().base() - first, fixed.crend().base() - first},
         {0, 0, 0});
}

// `expected` has at least two elements.
template <class Container, class Value>
void expect_element_access(Container& container, const std::vector<Value>& expected) {
  const auto& fixed = container;
  const std::vector<Value> wanted{expected.front(), expected[1], expected[1], expected.back()};
  expect("front(), [1], at(1) and back()",
         std::vector<Value>{container.front(), container[1], container.at(1), container.back()}, wanted);
  expect("the same of a constant", std::vector<Value>{fixed.front(), fixed[1], fixed.at(1), fixed.back()}, wanted);
  expect_refusal<std::out_of_range>("at(size())", [&] { container.at(expected.size()); });
  expect_refusal<std::out_of_range>("at(size()) of a constant", [&] { fixed.at(expected.size()); });
}

template <class Container>
void expect_capacity_follows_requests(Container& container, compute::command_queue& reader = queue()) {
  const auto before = elements_of(container, reader);
  container.reserve(100);
  expect_that("the reserved capacity", container.capacity() >= 100, "at least 100");
  expect("the elements after reserve()", elements_of(container, reader), before);
  container.shrink_to_fit();
  expect("the fitted capacity", container.capacity(), before.size());
  expect("the elements after shrink_to_fit()", elements_of(container, reader), before);
  const auto most = device().get_info<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE) / sizeof before[0];
  expect_that("max_size()", container.max_size() == most, "what the largest buffer holds");
}

}  // namespace checks
