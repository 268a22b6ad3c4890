// What the operations through opencl.hpp share. One source serves both variants: with exceptions on, a failure is
// thrown before its status can be looked at.
#pragma once

#include <CL/opencl.hpp>

#include "protocol/adapter.hpp"
#include "protocol/answers.hpp"
#include "protocol/host.hpp"
#include "protocol/objects.hpp"

namespace clcompat::adapter::clhpp {

inline void check(cl_int status) {
  if (status != CL_SUCCESS) throw Failure{.type = "status", .code = status};
}

// The result of `call`, which is given the place for its status.
template <class Call>
auto checked(Call call) {
  cl_int status = CL_SUCCESS;
  auto result = call(&status);
  check(status);
  return result;
}

// Calls a function or constructor whose last argument receives the status.
#define CHECKED(function, ...) checked([&](cl_int* status) { return function(__VA_ARGS__ __VA_OPT__(, ) status); })

// The queue, wait list and event of a command.
class Command {
 public:
  explicit Command(const Request& request);

  const std::vector<cl::Event>* wait() const { return request_.has("wait") ? &wait_ : nullptr; }
  cl::Event* event() { return request_.has("event") ? &event_ : nullptr; }
  // Stores the event if the command was enqueued.
  void conclude(cl_int status);

  cl::CommandQueue& queue;

 private:
  Request request_;
  std::vector<cl::Event> wait_;
  cl::Event event_;
};

// Enqueues the request's command, given the method's arguments before the wait list.
#define ENQUEUE(method, ...)                                                                            \
  [&](Command command) {                                                                                \
    command.conclude(command.queue.method(__VA_ARGS__ __VA_OPT__(, ) command.wait(), command.event())); \
  }(Command(request))

inline cl::Event& event_at(Id id) { return get_as<cl::Event, cl::Event, cl::UserEvent>(id); }
inline cl::Image& image_at(Id id) { return get_as<cl::Image, cl::Image2D, cl::Image3D>(id); }
inline cl::Memory& memory_at(Id id) {
  return get_as<cl::Memory, cl::Buffer, cl::Memory, cl::Image2D, cl::Image3D, cl::Pipe>(id);
}

std::vector<cl::Event> events_at(const Request& request, const char* key);

// The wrapper takes the size of a fill pattern from its type. Calls `use` with the request's, if it has one of `sizes`.
template <std::size_t... sizes, class Use>
bool with_pattern_of(const Bytes& pattern, Use use) {
  return ((pattern.size() == sizes && (use(bytes_as<std::array<std::uint8_t, sizes>>(pattern)), true)) || ...);
}

template <class Use>
void with_pattern(const Request& request, Use use) {
  if (!with_pattern_of<1, 2, 3, 4, 8, 12, 16, 32, 64, 128, 256>(request.bytes("pattern"), use)) {
    throw Unsupported{"no type for a pattern of this size", "adapter"};
  }
}

// An SVM allocation, which its allocator frees.
using Allocation = std::shared_ptr<std::uint8_t>;

void offer_buffers(Adapter& adapter);
void offer_devices(Adapter& adapter);
void offer_events(Adapter& adapter);
void offer_handles(Adapter& adapter);
void offer_images(Adapter& adapter);
void offer_kernels(Adapter& adapter);
void offer_programs(Adapter& adapter);
void offer_queries(Adapter& adapter);
void offer_svm(Adapter& adapter);

}  // namespace clcompat::adapter::clhpp
