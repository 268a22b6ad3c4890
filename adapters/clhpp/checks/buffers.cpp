// Buffers made from ranges, cl::copy, and the end of a buffer's life.
#include <deque>

#include "oracles.hpp"

namespace checks {

template <class Iterator>
cl::Buffer buffer_of_range(Iterator first, Iterator last, bool read_only, bool use_host) {
  default_queue();
  cl_int status = 1;
  const auto& owner = point.at(0);
  auto buffer = owner == "context" ? cl::Buffer(context(), first, last, read_only, use_host, &status)
                : owner == "queue" ? cl::Buffer(queue(), first, last, read_only, use_host, &status)
                                   : cl::Buffer(first, last, read_only, use_host, &status);
  expect("the status", status, CL_SUCCESS);
  return buffer;
}

// A deque of this length is in several pieces.
CHECK(BufferCopiesARangeThatIsNotContiguous) {
  const auto numbers = counting(1003);
  const std::deque<cl_int> pieces(numbers.begin(), numbers.end());

  const auto buffer = buffer_of_range(pieces.begin() + 1, pieces.end() - 1, true, false);

  expect_sent("clCreateBuffer", "flags", CL_MEM_READ_ONLY);
  expect_elements("the buffer", contents(buffer), counting(1001, 2));
}

CHECK(BufferUsesTheMemoryOfARange) {
  // The driver may hold on to it after the check.
  static auto numbers = counting(7);

  const auto buffer = buffer_of_range(numbers.begin() + 4, numbers.end(), false, true);

  expect_sent("clCreateBuffer", "flags", CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR);
  expect_sent("clCreateBuffer", "host_ptr", address(&numbers[4]));
  expect_elements("the buffer", contents(buffer), {5, 6, 7});
}

CHECK(CopyToABufferWritesOnlyItsRange) {
  const bool free = point.at(0) == "default";
  const auto& used = free ? default_queue() : queue();
  const auto numbers = counting(point_number(1));
  auto buffer = buffer_of(Numbers(numbers.size() + 2, -1));
  Numbers expected(numbers.rbegin(), numbers.rend());
  expected.resize(numbers.size() + 2, -1);

  const auto status = free ? cl::copy(numbers.rbegin(), numbers.rend(), buffer)
                           : cl::copy(used, numbers.rbegin(), numbers.rend(), buffer);

  expect("the status", status, CL_SUCCESS);
  expect_sent("clEnqueueMapBuffer", "command_queue", address(used()));
  expect_calls("clEnqueueUnmapMemObject", 1);
  expect_elements("the buffer", contents(buffer), expected);
}

CHECK(CopyFromABufferFillsOnlyItsRange) {
  const bool free = point.at(0) == "default";
  const auto& used = free ? default_queue() : queue();
  auto expected = counting(point_number(1) + 2, 0);
  const auto buffer = buffer_of(counting(expected.size()));
  expected.back() = 0;
  std::deque<cl_int> host(expected.size());

  const auto status = free ? cl::copy(buffer, host.begin() + 1, host.end() - 1)
                           : cl::copy(used, buffer, host.begin() + 1, host.end() - 1);

  expect("the status", status, CL_SUCCESS);
  expect_sent("clEnqueueMapBuffer", "command_queue", address(used()));
  expect_calls("clEnqueueUnmapMemObject", 1);
  expect_elements("the host's data", Numbers(host.begin(), host.end()), expected);
}

CHECK(CopyCountsTheBytesOfAStructure) {
  using Trio = std::array<cl_int, 3>;
  const std::vector<Trio> given{{1, 2, 3}, {4, 5, 6}};
  std::vector<Trio> back(2);

  const cl::Buffer buffer(queue(), given.begin(), given.end(), false);
  cl::copy(queue(), buffer, back.begin(), back.end());

  expect_elements("the buffer", contents(buffer), counting(6));
  expect_elements("the host's data", back, given);
}

CHECK(CopyPastTheEndIsRefused) {
  auto buffer = buffer_of(counting(4));
  Numbers host(5);

  expect_code("the code of a write", CL_INVALID_VALUE, [&] { cl::copy(queue(), host.begin(), host.end(), buffer); });
  expect_code("the code of a read", CL_INVALID_VALUE, [&] { cl::copy(queue(), buffer, host.begin(), host.end()); });
  expect_elements("the buffer", contents(buffer), counting(4));
}

CHECK(SubBufferHoldsItsParent) {
  const std::size_t origin = of_device<cl_uint>(CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
  auto parent = buffer_of(counting(origin / word + 4, -static_cast<cl_int>(origin / word)));
  const cl_buffer_region region{origin, 3 * word};

  const auto part = parent.createSubBuffer(CL_MEM_READ_ONLY, CL_BUFFER_CREATE_TYPE_REGION, &region);

  expect_same("the parent", part.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()(), parent());
  expect_same("the parent's parent", parent.getInfo<CL_MEM_ASSOCIATED_MEMOBJECT>()(), nullptr);
  parent = cl::Buffer();
  expect_elements("the part", contents(part), {0, 1, 2});
}

CHECK(DestructorCallbackAwaitsTheLastCopy) {
  static std::atomic<int> calls;
  calls = 0;
  auto buffer = buffer_of({1});
  buffer.setDestructorCallback([](cl_mem, void* count) { ++*static_cast<std::atomic<int>*>(count); }, &calls);
  cl::Memory copy = buffer;

  buffer = cl::Buffer();
  expect("the calls while a copy lives", calls.load(), 0);
  copy = cl::Memory();

  await_callback(calls);
  expect("the calls afterwards", calls.load(), 1);
}

}  // namespace checks
