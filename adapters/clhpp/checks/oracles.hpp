// Test data, and ways to see what the wrapper did. Results are fetched through the C API.
#pragma once

#include <atomic>
#include <cstring>

#include "fixtures.hpp"

namespace checks {

using Numbers = std::vector<cl_int>;
using Triple = cl::array<cl::size_type, 3>;
inline constexpr std::size_t word = sizeof(cl_int);
// Four bytes a pixel, so one number stands for each.
inline const cl::ImageFormat rgba(CL_RGBA, CL_UNSIGNED_INT8);

// Throws if a call of the C API failed.
void must(cl_int status);

// The answer of a clGet...Info function.
template <class Value, class Function, class... Arguments>
Value asked(Function function, Arguments... arguments) {
  Value value{};
  must(function(arguments..., sizeof(Value), &value, nullptr));  // NOLINT(bugprone-sizeof-expression): handles too
  return value;
}

template <class Value>
Value of_device(cl_device_info query) {
  return asked<Value>(clGetDeviceInfo, device()(), query);
}

std::string device_text(cl_device_info query);

Numbers counting(std::size_t count, cl_int first = 1);
cl::Buffer buffer_of(Numbers numbers);
cl::Image2D image_of(Numbers pixels, std::size_t width);
// These read on queue().
Numbers contents(const cl::Memory& buffer);
Numbers pixels_of(const cl::Memory& image, const Triple& region);

template <class Pointer>
std::uint64_t address(Pointer pointer) {
  return reinterpret_cast<std::uintptr_t>(pointer);
}

void expect_same(const char* subject, const void* got, const void* expected);

template <class Action>
void expect_code(const char* subject, cl_int code, Action action) {
  cl_int thrown = CL_SUCCESS;
  try {
    action();
  } catch (const cl::Error& error) {
    thrown = error.err();
  }
  expect(subject, thrown, code);
}

// A wait list of two finished events, and a place for a command's own event.
struct Ordering {
  Ordering();
  // The last `call` went to this queue with the wait list, and left its event. Waits for that.
  void expect_kept(const char* call, const cl::CommandQueue& used) const;

  std::vector<cl::Event> before;
  cl::Event after;
};

// Callbacks may come late and on any thread. Gives up after ten seconds.
void await_callback(const std::atomic<int>& calls);

}  // namespace checks
