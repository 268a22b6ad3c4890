// Buffers and shared virtual memory, against plain reads.
#include "fixtures.hpp"

namespace checks {

static std::vector<int> ints_in_buffer(const compute::buffer& buffer) {
  std::vector<int> numbers(buffer.size() / sizeof(int));
  queue().enqueue_read_buffer(buffer, 0, buffer.size(), numbers.data());
  return numbers;
}

CHECK(BufferDescribesItself) {
  std::vector<int> numbers(4);
  const compute::buffer buffer(context(), 16, CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR, numbers.data());

  expect("get_memory_type()", buffer.get_memory_type(), CL_MEM_OBJECT_BUFFER);
  expect("get_memory_flags()", buffer.get_memory_flags(), CL_MEM_READ_ONLY | CL_MEM_USE_HOST_PTR);
  expect("reference_count() with a copy", compute::buffer(buffer).reference_count(), 2);
  expect_that("get_host_ptr()", buffer.get_host_ptr() == numbers.data(), "the given one");
}

CHECK(BufferCloneIsIndependent) {
  const std::map<std::string, cl_mem_flags> flags{
      {"plain", 0}, {"copy_host_ptr", CL_MEM_COPY_HOST_PTR}, {"use_host_ptr", CL_MEM_USE_HOST_PTR}};
  const auto flag = flags.at(point.at(0));
  std::vector<int> memory(3);
  const compute::buffer original(context(), 12, CL_MEM_READ_WRITE | flag, flag != 0 ? memory.data() : nullptr);
  queue().enqueue_write_buffer(original, 0, 12, std::array{1, 2, 3}.data()).wait();

  const auto clone = original.clone(queue());
  queue().enqueue_write_buffer(original, 0, 12, std::array{4, 5, 6}.data());

  expect("the clone", ints_in_buffer(clone), {1, 2, 3});
}

CHECK(BufferIsMappedWithoutBlocking) {
  const auto numbers = on_device<int>({1, 2, 3, 4});
  compute::event mapped;

  auto* const middle = static_cast<int*>(
      queue().enqueue_map_buffer_async(numbers.get_buffer(), CL_MAP_READ | CL_MAP_WRITE, 4, 8, mapped));
  mapped.wait();
  middle[1] += middle[0];
  queue().enqueue_unmap_buffer(numbers.get_buffer(), middle);

  expect("the elements", on_host(numbers), {1, 2, 5, 4});
  expect_sent("clEnqueueMapBuffer", "blocking_map", CL_FALSE);
}

CHECK(MapReleasesTheEventThatItReplaces) {
  const auto numbers = on_device<int>({1, 2, 3, 4});
  auto event = queue().enqueue_marker();

  queue()
      .enqueue_unmap_buffer(numbers.get_buffer(),
                            queue().enqueue_map_buffer(numbers.get_buffer(), CL_MAP_READ, 0, 16, event))
      .wait();

  expect("the event's command", event.get_command_type(), CL_COMMAND_MAP_BUFFER);
}

// The buffer has rows of three numbers, and the host's memory rows of two.
CHECK(RectanglesMoveWithoutBlocking) {
  const auto grid = on_device(std::vector<int>(9));
  const auto corner = compute::dim(4, 1, 0);
  const auto zero = compute::dim(0, 0, 0);
  const auto square = compute::dim(8, 2, 1);
  std::vector<int> written{1, 2, 3, 4};
  std::vector<int> read(4);

  queue().enqueue_write_buffer_rect_async(grid.get_buffer(), corner.data(), zero.data(), square.data(), 12, 0, 8, 0,
                                          written.data());
  queue()
      .enqueue_read_buffer_rect_async(grid.get_buffer(), corner.data(), zero.data(), square.data(), 12, 0, 8, 0,
                                      read.data())
      .wait();

  expect("the buffer", on_host(grid), {0, 0, 0, 0, 1, 2, 0, 3, 4});
  expect("the rectangle", read, written);
  expect_sent("clEnqueueWriteBufferRect", "blocking_write", CL_FALSE);
  expect_sent("clEnqueueReadBufferRect", "blocking_read", CL_FALSE);
}

CHECK(SvmPointersCountElements) {
  auto first = compute::svm_alloc<int>(context(), 8);
  compute::svm_ptr<int> third;

  third = first + 2;

  expect("the distance", third - first, 2);
  expect("the distance in bytes", static_cast<char*>(third.get()) - static_cast<char*>(first.get()), 8);
  expect("== and != of two places", std::vector<int>{third == first, third != first}, {0, 1});
  expect("== and != of one place", std::vector<int>{third == first + 2, third != first + 2}, {1, 0});
  compute::svm_free(first);
}

CHECK(SvmIsFilledAndCopied) {
  auto memory = compute::svm_alloc<int>(context(), 6);
  const std::vector<int> numbers{1, 2, 3};
  std::vector<int> read(6);

  compute::fill(memory, memory + 6, 9, queue());
  compute::copy(numbers.begin(), numbers.end(), memory + 2, queue());
  compute::copy(memory, memory + 6, read.begin(), queue());

  expect("the elements", read, {9, 9, 1, 2, 3, 9});
  expect<int>("[3]", memory[3], 2);
  compute::svm_free(context(), memory);
}

CHECK(SvmIsFreedByTheQueue) {
  const auto memory = compute::svm_alloc<int>(context(), 8);

  const auto freed = queue().enqueue_svm_free(memory.get());
  freed.wait();

  expect("the command", freed.get_command_type(), CL_COMMAND_SVM_FREE);
  expect_sent("clEnqueueSVMFree", "num_svm_pointers", 1);
}

CHECK(KernelIsToldOfSvmThatItReaches) {
  auto kernel = compute::program::build_with_source("kernel void one(global int* out) { *out = 1; }", context())
                    .create_kernel("one");
  const auto memory = compute::svm_alloc<int>(context(), 8);
  void* const address = memory.get();

  kernel.set_exec_info(CL_KERNEL_EXEC_INFO_SVM_PTRS, sizeof address, &address);

  expect_sent("clSetKernelExecInfo", "param_name", CL_KERNEL_EXEC_INFO_SVM_PTRS);
  expect_sent("clSetKernelExecInfo", "param_value_size", sizeof address);
  compute::svm_free(memory);
}

}  // namespace checks
