// What the control's operations share: statuses, handles, queries and the arguments of commands.
#pragma once

#include <CL/cl.h>

#include <string>
#include <vector>

#include "protocol/adapter.hpp"
#include "protocol/answers.hpp"
#include "protocol/host.hpp"
#include "protocol/objects.hpp"

namespace clcompat::adapter::control {

Failure status_failure(cl_int status, const std::string& routine);

inline void check(cl_int status, const std::string& routine) {
  if (status != CL_SUCCESS) throw status_failure(status, routine);
}

// Calls a function that returns a status.
#define CALL(routine, ...) check(routine(__VA_ARGS__), #routine)

enum class Kind { platform, root_device, counted_device, context, queue, memory, sampler, program, kernel, event };

// One reference to an OpenCL object. As in C, nothing releases it unasked.
struct Handle {
  Kind kind;
  void* raw;

  void retain() const;
  void release() const;
  // Releases on a path that already has a failure to report.
  void discard() const noexcept;
};

// Calls a function whose last argument receives the status, and returns the new Handle.
#define CREATE(kind, routine, ...) \
  created(Kind::kind, #routine, [&](cl_int* status) { return routine(__VA_ARGS__, status); })

template <class Create>
Handle created(Kind kind, const char* routine, Create create) {
  cl_int status = CL_SUCCESS;
  const Handle handle{kind, create(&status)};
  if (status != CL_SUCCESS) handle.discard();
  check(status, routine);
  return handle;
}

template <class T>
T raw(Id id) {
  return static_cast<T>(get<Handle>(id).raw);
}

template <class T>
T raw(const Request& request, const char* key) {
  return raw<T>(request.number(key));
}

// A count and a pointer, which is null for an empty list.
template <class T>
struct List {
  std::vector<T> items;

  cl_uint count() const { return static_cast<cl_uint>(items.size()); }
  const T* data() const { return data_or_null(items); }
};

template <class T>
List<T> raw_list(const Request& request, const char* key) {
  List<T> list;
  for (const Id id : request.numbers(key)) list.items.push_back(raw<T>(id));
  return list;
}

// Queries, given the arguments up to the query's name: of a fixed size, and of a size that is asked first.
#define ASK(Type, routine, ...) \
  ask<Type>(#routine, [&](std::size_t size, void* answer) { return routine(__VA_ARGS__, size, answer, nullptr); })
#define ASK_LIST(Type, routine, ...)                                                  \
  ask_list<Type>(#routine, [&](std::size_t size, void* answer, std::size_t* needed) { \
    return routine(__VA_ARGS__, size, answer, needed);                                \
  })
#define ASK_TEXT(routine, ...) text_of(ASK_LIST(char, routine, __VA_ARGS__))

template <class T, class Query>
T ask(const std::string& routine, Query query) {
  T answer{};
  check(query(sizeof(T), &answer), routine);  // NOLINT(bugprone-sizeof-expression): T may be a handle
  return answer;
}

template <class T, class Query>
std::vector<T> ask_list(const std::string& routine, Query query) {
  constexpr std::size_t item_size = sizeof(T);  // NOLINT(bugprone-sizeof-expression): T may be a handle
  std::size_t size = 0;
  check(query(0, nullptr, &size), routine);
  std::vector<T> answer((size + item_size - 1) / item_size);
  if (size != 0) check(query(size, answer.data(), nullptr), routine);
  return answer;
}

// The text before the terminating NUL.
std::string text_of(const std::vector<char>& letters);

// The version whose calls may be made, 120 for OpenCL 1.2: the lower of the platform's and the device's.
int version_of(cl_device_id device);
int version_of(cl_context context);
int version_of(cl_command_queue queue);

// The queue, wait list and event of a command.
class Command {
 public:
  explicit Command(const Request& request)
      : queue(raw<cl_command_queue>(request, "queue")), wait(raw_list<cl_event>(request, "wait")), request_(request) {}

  cl_event* event() { return request_.has("event") ? &event_ : nullptr; }
  // Stores the event if the command was enqueued.
  void conclude(cl_int status, const char* routine);

  cl_command_queue queue;
  List<cl_event> wait;

 private:
  Request request_;
  cl_event event_ = nullptr;
};

// Enqueues the request's command, given the arguments between the queue and the wait list.
#define ENQUEUE(routine, ...)                                                                                          \
  [&](Command command) {                                                                                               \
    command.conclude(                                                                                                  \
        routine(command.queue __VA_OPT__(, ) __VA_ARGS__, command.wait.count(), command.wait.data(), command.event()), \
        #routine);                                                                                                     \
  }(Command(request))

// An SVM allocation, with a reference to the context that frees it.
struct Allocation {
  Handle context;
  std::uint8_t* address;
};

void offer_buffers(Adapter& adapter);
void offer_devices(Adapter& adapter);
void offer_events(Adapter& adapter);
void offer_handles(Adapter& adapter);
void offer_images(Adapter& adapter);
void offer_kernels(Adapter& adapter);
void offer_programs(Adapter& adapter);
void offer_queries(Adapter& adapter);
void offer_svm(Adapter& adapter);

}  // namespace clcompat::adapter::control
