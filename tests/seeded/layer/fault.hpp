// What a fault in the layer is written with.
#pragma once

#include <CL/cl_icd.h>

#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <map>
#include <string>
#include <tuple>
#include <vector>

// The calls as the driver offers them, and as the adapter sees them. A fault replaces entries of the second.
inline cl_icd_dispatch driver;
inline cl_icd_dispatch wrapper;

bool add_fault(const char* file, const char* name, const char* says, void (*plant)());

#define FAULT(name, says)                                                  \
  static void name();                                                      \
  static const bool name##_added = add_fault(__FILE__, #name, says, name); \
  static void name()

// Lets a lambda change the arguments of a call on their way to the driver.
#define ALTER(call, ...)                 \
  wrapper.call = [](auto... arguments) { \
    (__VA_ARGS__)(arguments...);         \
    return driver.call(arguments...);    \
  }

// Lets a lambda see a call's result, by reference, and its arguments.
#define AFTER(call, ...)                     \
  wrapper.call = [](auto... arguments) {     \
    auto result = driver.call(arguments...); \
    (__VA_ARGS__)(result, arguments...);     \
    return result;                           \
  }

template <std::size_t place, class... Arguments>
auto& from_end(Arguments&... arguments) {
  return std::get<sizeof...(Arguments) - place>(std::tie(arguments...));
}

inline constexpr auto drop_wait_list = [](auto&... arguments) {
  from_end<3>(arguments...) = 0;
  from_end<2>(arguments...) = nullptr;
};

inline constexpr auto ignore_status = [](cl_int& status, auto...) { status = CL_SUCCESS; };

template <class Answer, class Query, class... Subject>
Answer ask(Query query, Subject... subject) {
  Answer answer{};
  query(subject..., sizeof answer, &answer, nullptr);  // NOLINT(bugprone-sizeof-expression): it may be a handle
  return answer;
}

template <class Query, class... Subject>
std::string ask_text(Query query, Subject... subject) {
  std::size_t size = 0;
  query(subject..., 0, nullptr, &size);
  std::vector<char> text(size + 1);
  query(subject..., size, text.data(), nullptr);
  return text.data();
}

inline cl_device_id device_of(cl_command_queue queue) {
  return ask<cl_device_id>(driver.clGetCommandQueueInfo, queue, CL_QUEUE_DEVICE);
}

inline cl_device_id first_device_of(cl_context context) {
  std::vector<cl_device_id> devices(16);
  driver.clGetContextInfo(context, CL_CONTEXT_DEVICES, devices.size() * sizeof(void*), devices.data(), nullptr);
  return devices[0];
}

inline std::size_t size_of(cl_mem memory) { return ask<std::size_t>(driver.clGetMemObjectInfo, memory, CL_MEM_SIZE); }

// Gives an altered argument a life beyond the lambda that altered it: until the next one of its type.
template <class Value>
Value& kept(Value value) {
  static Value latest;
  return latest = std::move(value);
}

inline std::size_t* copy_of(const std::size_t* sizes, std::size_t count) {
  return kept(std::vector(sizes, sizes + count)).data();
}

template <class Object>
Object refuse(cl_int* status, cl_int code) {
  if (status != nullptr) *status = code;
  return nullptr;
}
