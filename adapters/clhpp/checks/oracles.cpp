#include "oracles.hpp"

#include <chrono>
#include <numeric>
#include <thread>

namespace checks {

void must(cl_int status) {
  if (status != CL_SUCCESS) throw cl::Error(status, "the check's own call of the C API");
}

std::string device_text(cl_device_info query) {
  std::size_t size = 0;
  must(clGetDeviceInfo(device()(), query, 0, nullptr, &size));
  std::vector<char> text(size + 1);
  must(clGetDeviceInfo(device()(), query, size, text.data(), nullptr));
  return text.data();
}

Numbers counting(std::size_t count, cl_int first) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return numbers;
}

cl::Buffer buffer_of(Numbers numbers) {
  return {context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, numbers.size() * word, numbers.data()};
}

cl::Image2D image_of(Numbers pixels, std::size_t width) {
  return {context(), CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, rgba, width, pixels.size() / width, 0, pixels.data()};
}

Numbers contents(const cl::Memory& buffer) {
  Numbers numbers(asked<std::size_t>(clGetMemObjectInfo, buffer(), CL_MEM_SIZE) / word);
  must(
      clEnqueueReadBuffer(queue()(), buffer(), CL_TRUE, 0, numbers.size() * word, numbers.data(), 0, nullptr, nullptr));
  return numbers;
}

Numbers pixels_of(const cl::Memory& image, const Triple& region) {
  Numbers pixels(region[0] * region[1] * region[2]);
  must(clEnqueueReadImage(queue()(), image(), CL_TRUE, Triple{}.data(), region.data(), 0, 0, pixels.data(), 0, nullptr,
                          nullptr));
  return pixels;
}

void expect_same(const char* subject, const void* got, const void* expected) {
  expect_that(subject, got == expected, expected == nullptr ? "null" : "the same object");
}

Ordering::Ordering() {
  for (int made = 0; made < 2; ++made) {
    cl::UserEvent event(context());
    event.setStatus(CL_COMPLETE);
    before.push_back(event);
  }
}

void Ordering::expect_kept(const char* call, const cl::CommandQueue& used) const {
  expect_sent(call, "command_queue", address(used()));
  expect_sent(call, "num_events_in_wait_list", before.size());
  expect_that("the command's event", after() != nullptr, "an event");
  must(after() != nullptr ? clWaitForEvents(1, &after()) : clFinish(used()));
}

void await_callback(const std::atomic<int>& calls) {
  for (int waits = 0; calls == 0 && waits < 2000; ++waits) std::this_thread::sleep_for(std::chrono::milliseconds(5));
}

}  // namespace checks
