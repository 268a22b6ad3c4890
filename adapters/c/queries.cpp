// get_info, for every query function and every type of answer.
#include <algorithm>
#include <cstring>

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
T fixed_answer(const Request& request) {
  return ask<T>(request.text("function"),
                [&](std::size_t size, void* answer) { return run_query(request, size, answer, nullptr); });
}

template <class T>
std::vector<T> list_answer(const Request& request) {
  return ask_list<T>(request.text("function"), [&](std::size_t size, void* answer, std::size_t* needed) {
    return run_query(request, size, answer, needed);
  });
}

Kind kind_of_answer(cl_uint code, void* answer) {
  switch (code) {
    case CL_DEVICE_PLATFORM:
      return Kind::platform;
    case CL_DEVICE_PARENT_DEVICE:
    case CL_CONTEXT_DEVICES:
    case CL_QUEUE_DEVICE:
    case CL_PROGRAM_DEVICES:
      return version_of(static_cast<cl_device_id>(answer)) >= 120 ? Kind::counted_device : Kind::root_device;
    case CL_QUEUE_CONTEXT:
    case CL_MEM_CONTEXT:
    case CL_SAMPLER_CONTEXT:
    case CL_PROGRAM_CONTEXT:
    case CL_KERNEL_CONTEXT:
    case CL_EVENT_CONTEXT:
      return Kind::context;
    case CL_QUEUE_DEVICE_DEFAULT:
    case CL_EVENT_COMMAND_QUEUE:
      return Kind::queue;
    case CL_MEM_ASSOCIATED_MEMOBJECT:
    case CL_IMAGE_BUFFER:
      return Kind::memory;
    case CL_KERNEL_PROGRAM:
      return Kind::program;
    default:
      throw BadRequest("this query returns no object");
  }
}

// A query lends its answer, so keeping it takes a reference. A null answer is kept as a handle that counts nothing.
void store_answer(const Request& request, void* answer) {
  if (!request.has("id")) return;
  const Handle handle{answer != nullptr ? kind_of_answer(request.uint("code"), answer) : Kind::platform, answer};
  handle.retain();
  store(request, handle);
}

Value get_info(const Request& request) {
  const auto type = request.text("type");
  if (type == "uint" || type == "bool") return fixed_answer<cl_uint>(request);
  if (type == "int") return fixed_answer<cl_int>(request);
  if (type == "ulong") return fixed_answer<cl_ulong>(request);
  if (type == "size") return fixed_answer<std::size_t>(request);
  if (type == "pointer") return Value::address(fixed_answer<void*>(request));
  if (type == "string") return text_of(list_answer<char>(request));
  if (type == "sizes") return list_of(list_answer<std::size_t>(request));
  if (type == "ulongs") return list_of(list_answer<cl_ulong>(request));
  if (type == "handle") {
    void* const answer = fixed_answer<void*>(request);
    store_answer(request, answer);
    return Value::address(answer);
  }
  if (type == "handles") {
    const auto answers = list_answer<void*>(request);
    store_answer(request, answers.empty() ? nullptr : answers.front());
    return list_of(answers, Value::address);
  }
  if (type == "name_versions") {
    return list_of(list_answer<cl_name_version>(request), [](const cl_name_version& item) {
      return Value::pair(std::string(item.name, strnlen(item.name, sizeof item.name)), item.version);
    });
  }
  if (type == "image_format") {
    const auto format = fixed_answer<cl_image_format>(request);
    return Value::pair(format.image_channel_order, format.image_channel_data_type);
  }
  throw BadRequest("unknown type of answer " + type);
}

}  // namespace

std::string text_of(const std::vector<char>& letters) { return {letters.begin(), std::ranges::find(letters, '\0')}; }

void offer_queries(Adapter& adapter) { adapter.offer("get_info", get_info); }

}  // namespace clcompat::adapter::control
