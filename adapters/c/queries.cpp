// get_info, for every query function and every type of answer.
#include <algorithm>

#include "control.hpp"

namespace clcompat::adapter::control {
namespace {

// The request's query, given the last three arguments of its function.
cl_int run_query(const Request& request, std::size_t size, void* answer, std::size_t* needed) {
  const auto function = request.text("function");
  const auto code = request.uint("code");
  auto* const device = request.has("device") ? raw<cl_device_id>(request, "device") : nullptr;
#define ROUTE(routine, Type, ...) \
  if (function == #routine) return routine(raw<Type>(request, "object"), __VA_ARGS__, size, answer, needed)
  ROUTE(clGetPlatformInfo, cl_platform_id, code);
  ROUTE(clGetDeviceInfo, cl_device_id, code);
  ROUTE(clGetContextInfo, cl_context, code);
  ROUTE(clGetCommandQueueInfo, cl_command_queue, code);
  ROUTE(clGetMemObjectInfo, cl_mem, code);
  ROUTE(clGetImageInfo, cl_mem, code);
  ROUTE(clGetPipeInfo, cl_mem, code);
  ROUTE(clGetSamplerInfo, cl_sampler, code);
  ROUTE(clGetProgramInfo, cl_program, code);
  ROUTE(clGetProgramBuildInfo, cl_program, device, code);
  ROUTE(clGetKernelInfo, cl_kernel, code);
  ROUTE(clGetKernelWorkGroupInfo, cl_kernel, device, code);
  ROUTE(clGetKernelArgInfo, cl_kernel, request.uint("index"), code);
  ROUTE(clGetEventInfo, cl_event, code);
  ROUTE(clGetEventProfilingInfo, cl_event, code);
  throw BadRequest("unknown query function " + function);
}

template <class T>
void fetch(const Request& request, T& answer) {
  answer = ask<T>(request.text("function"),
                  [&](std::size_t size, void* target) { return run_query(request, size, target, nullptr); });
}

template <class T>
void fetch(const Request& request, std::vector<T>& answer) {
  answer = ask_list<T>(request.text("function"), [&](std::size_t size, void* target, std::size_t* needed) {
    return run_query(request, size, target, needed);
  });
}

void fetch(const Request& request, std::string& answer) {
  std::vector<char> letters;
  fetch(request, letters);
  answer = text_of(letters);
}

Kind kind_of(cl_platform_id /*handle*/) { return Kind::platform; }
Kind kind_of(cl_context /*handle*/) { return Kind::context; }
Kind kind_of(cl_command_queue /*handle*/) { return Kind::queue; }
Kind kind_of(cl_mem /*handle*/) { return Kind::memory; }
Kind kind_of(cl_program /*handle*/) { return Kind::program; }
Kind kind_of(cl_device_id device) { return version_of(device) >= 120 ? Kind::counted_device : Kind::root_device; }

// A query lends its answer, so keeping it takes a reference. A null answer is kept as a handle that counts nothing.
void store_answer(const Request& request, void* answer) {
  Handle handle{Kind::platform, answer};
  if (answer != nullptr) with_handle_type(request, answer, [&](auto typed) { handle.kind = kind_of(typed); });
  handle.retain();
  store(request, handle);
}

Value get_info(const Request& request) {
  return with_answer_type(request, [&](auto answer) {
    fetch(request, answer);
    if (request.has("id")) store_answer(request, handle_in(answer));
    return value_of(answer);
  });
}

}  // namespace

std::string text_of(const std::vector<char>& letters) { return {letters.begin(), std::ranges::find(letters, '\0')}; }

void offer_queries(Adapter& adapter) { adapter.offer("get_info", get_info); }

}  // namespace clcompat::adapter::control
