// vector and its allocators, against std::vector.
#include "container_helpers.hpp"

namespace checks {

CHECK(VectorIsMadeFromHostValues) {
  const auto numbers = random_ints(point_number(), -100, 100);

  compute::vector<int> from_range(numbers.begin(), numbers.end(), queue());
  const compute::vector<int> from_vector(numbers, queue());
  const compute::vector<int> filled(numbers.size(), 7, queue());

  expect_elements("the copy of a range", on_host(from_range), numbers);
  expect_elements("the copy of a std::vector", on_host(from_vector), numbers);
  expect_elements("the filled vector", on_host(filled), std::vector<int>(numbers.size(), 7));
  expect_iterators_span(from_range, numbers.size());
}

CHECK(VectorIsMadeFromAList) { expect("the elements", on_host(compute::vector<int>({3, 1, 2}, queue())), {3, 1, 2}); }

CHECK(EmptyVectorReleasesItsBuffer) {
  const compute::vector<int> never_used(context());
  auto cleared = on_device<int>({1, 2, 3});

  cleared.clear();

  expect_iterators_span(never_used, 0);
  expect_iterators_span(cleared, 0);
}

CHECK(EmptyVectorShrinks) {
  compute::vector<int> numbers(context());

  numbers.shrink_to_fit(queue());
  numbers.push_back(5, queue());

  expect("the elements", on_host(numbers), {5});
}

CHECK(VectorCopiesAreIndependent) {
  const auto numbers = random_ints(point_number(), -100, 100);
  auto original = on_device(numbers);
  const compute::vector<int> on_queue(original, queue());
  const compute::vector<int> plain(original);
  auto assigned = on_device<int>({1, 2});
  auto from_host = on_device<int>({1, 2});

  assigned = original;
  from_host = numbers;
  original.assign(numbers.size(), 0, queue());

  expect_elements("the copy on a queue", on_host(on_queue), numbers);
  expect_elements("the plain copy", on_host(plain), numbers);
  expect_elements("the assigned copy", on_host(assigned), numbers);
  expect_elements("the assigned std::vector", on_host(from_host), numbers);
}

CHECK(VectorMovesAndSwapsItsBuffer) {
  auto first = on_device<int>({1, 2, 3});
  auto* const memory = first.get_buffer().get();
  auto third = on_device<int>({4});
  auto fourth = on_device<int>({5, 6});

  compute::vector<int> second(std::move(first));
  third = std::move(second);
  third.swap(fourth);

  expect("the moved elements", on_host(fourth), {1, 2, 3});
  expect("the swapped elements", on_host(third), {5, 6});
  expect_that("the buffer", fourth.get_buffer().get() == memory, "the first one");
}

CHECK(MovedFromVectorTakesNewValues) {
  auto source = on_device<int>({1, 2, 3});
  const compute::vector<int> taker(std::move(source));

  source = taker;

  expect("the elements", on_host(source), {1, 2, 3});
}

CHECK(VectorAssigns) {
  const auto numbers = random_ints(point_number(), -100, 100);
  auto vector = on_device<int>({1, 2, 3});

  vector.assign(numbers.begin(), numbers.end());
  expect_elements("the assigned range", on_host(vector), numbers);
  vector.assign(numbers.size() + 2, 9);
  expect_elements("the assigned value", on_host(vector), std::vector<int>(numbers.size() + 2, 9));
}

CHECK(VectorKeepsElementsWhenResized) {
  auto vector = on_device<int>({1, 2, 3});

  vector.resize(1000);
  expect("the larger size", vector.size(), 1000);
  vector.resize(2);

  expect("the elements", on_host(vector), {1, 2});
}

CHECK(VectorReservesAndShrinks) {
  auto vector = on_device<int>({1, 2, 3, 4, 5});

  expect_capacity_follows_requests(vector);
  expect_refusal<std::length_error>("more than max_size()", [&] { vector.reserve(vector.max_size() + 1); });
}

CHECK(VectorPushesAndPops) {
  auto numbers = random_ints(20, -100, 100);
  compute::vector<int> vector(context());

  for (const int number : numbers) vector.push_back(number, queue());
  vector.pop_back(queue());
  queue().finish();
  vector.pop_back();
  vector.push_back(101);

  numbers.pop_back();
  numbers.back() = 101;
  expect_elements("the elements", on_host(vector), numbers);
}

// The point is the place, of five. The first insertion outgrows the buffer.
CHECK(VectorInserts) {
  const auto place = static_cast<std::ptrdiff_t>(point_number());
  std::vector<int> numbers{1, 2, 3, 4, 5};
  const auto more = random_ints(9, 10, 99);
  auto vector = on_device(numbers);

  vector.insert(vector.begin() + place, 6);
  vector.insert(vector.begin() + place, std::size_t{3}, 7);
  vector.insert(vector.begin() + place, more.begin(), more.end());
  vector.insert(vector.begin() + place, more.begin(), more.begin());

  numbers.insert(numbers.begin() + place, {7, 7, 7, 6});
  numbers.insert(numbers.begin() + place, more.begin(), more.end());
  expect_elements("the elements", on_host(vector), numbers);
}

CHECK(VectorErases) {
  const auto first = static_cast<std::ptrdiff_t>(point_number(0));
  const auto last = static_cast<std::ptrdiff_t>(point_number(1));
  auto numbers = random_ints(10, -100, 100);
  auto vector = on_device(numbers);

  vector.erase(vector.begin() + 3);
  vector.erase(vector.begin() + first, vector.begin() + last);

  numbers.erase(numbers.begin() + 3);
  numbers.erase(numbers.begin() + first, numbers.begin() + last);
  expect_elements("the elements", on_host(vector), numbers);
}

CHECK(VectorInsertReturnsTheNewElement) {
  auto vector = on_device<int>({1, 2, 3});

  expect("the returned place", vector.insert(vector.begin() + 1, 9).get_index(), 1);
}

CHECK(VectorEraseReturnsTheNextElement) {
  auto vector = on_device<int>({1, 2, 3, 4, 5, 6});

  expect("the place after one", vector.erase(vector.begin() + 1).get_index(), 1);
  expect("the place after a range", vector.erase(vector.begin() + 1, vector.begin() + 3).get_index(), 1);
}

CHECK(VectorGivesItsElements) {
  const std::vector<int> numbers{4, 5, 6, 7, 8};
  auto vector = on_device(numbers);

  expect_element_access(vector, numbers);
}

CHECK(VectorIteratesBackwards) {
  auto vector = on_device<int>({1, 2, 3});

  expect_reverse_iterators_span(vector);
  expect<int>("*rbegin()", *vector.rbegin(), 3);
}

CHECK(AllocatorMakesBuffersInItsContext) {
  compute::buffer_allocator<int> allocator{compute::context(device())};
  const auto of_vector = compute::vector<int>(context()).get_allocator();

  allocator = of_vector;
  const auto memory = allocator.allocate(10);

  expect_that("the context", allocator.get_context() == context() && memory.get_buffer().get_context() == context(),
              "the vector's");
  expect("the bytes", memory.get_buffer().size(), 10 * sizeof(int));
  expect_that("max_size()", allocator.max_size() == device().max_memory_alloc_size() / sizeof(int),
              "what the largest buffer holds");
  allocator.deallocate(memory, 10);
}

CHECK(PinnedVectorStaysInHostMemory) {
  const compute::pinned_allocator<int> allocator(context());
  compute::pinned_allocator<int> assigned{compute::context(device())};
  compute::vector<int, compute::pinned_allocator<int>> pinned(on_device<int>({1, 2, 3, 4}), queue());
  compute::vector<int> plain(context());

  assigned = allocator;
  pinned.push_back(5);
  plain = pinned;

  expect("the flags", pinned.get_buffer().get_memory_flags(), CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
  expect("the elements", on_host(plain), {1, 2, 3, 4, 5});
  expect_that("the assigned allocator's context", assigned.get_context() == context(), "the other's");
}

}  // namespace checks
