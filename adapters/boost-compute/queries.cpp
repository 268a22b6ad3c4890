// get_info: get_info<Type>(name) by default, and get_info<name>() as the form `named`.
#include "wrapper.hpp"

namespace clcompat::adapter::boost_compute {
namespace {

// For each C function, the wrapper's method that takes the query at run time, and its arguments.
#define METHOD(function, object, method, ...)                                  \
  struct function {                                                            \
    template <class T>                                                         \
    static T ask(const Request& request) {                                     \
      const cl_uint code = request.uint("code");                               \
      return object(request.number("object")).template method<T>(__VA_ARGS__); \
    }                                                                          \
  }

namespace methods {
METHOD(clGetPlatformInfo, get<compute::platform>, get_info, code);
METHOD(clGetDeviceInfo, get<compute::device>, get_info, code);
METHOD(clGetContextInfo, get<compute::context>, get_info, code);
METHOD(clGetCommandQueueInfo, get<compute::command_queue>, get_info, code);
METHOD(clGetMemObjectInfo, memory_at, get_memory_info, code);
METHOD(clGetImageInfo, image_at, get_image_info, code);
METHOD(clGetPipeInfo, get<compute::pipe>, get_info, code);
METHOD(clGetSamplerInfo, get<compute::image_sampler>, get_info, code);
METHOD(clGetProgramInfo, get<compute::program>, get_info, code);
METHOD(clGetProgramBuildInfo, get<compute::program>, get_build_info, code, get<compute::device>(request, "device"));
METHOD(clGetKernelInfo, get<compute::kernel>, get_info, code);
METHOD(clGetKernelWorkGroupInfo, get<compute::kernel>, get_work_group_info, get<compute::device>(request, "device"),
       code);
METHOD(clGetKernelArgInfo, get<compute::kernel>, get_arg_info, request.number("index"), code);
METHOD(clGetEventInfo, event_at, get_info, code);
METHOD(clGetEventProfilingInfo, event_at, get_profiling_info, code);
}  // namespace methods

// The class whose get_info<name>() serves a C function's queries, if any does.
template <class Method>
struct Owner {};

#define OWNER(function, Type, object)                            \
  template <>                                                    \
  struct Owner<methods::function> {                              \
    static const compute::Type& at(Id id) { return object(id); } \
  }

const compute::buffer& only_buffer_at(Id id) {
  if (find<compute::buffer>(id) == nullptr && find<Vector>(id) == nullptr)
    throw Unsupported{"only a buffer has this accessor"};
  return buffer_at(id);
}

const compute::image2d& only_image2d_at(Id id) {
  if (find<compute::image3d>(id) != nullptr) throw Unsupported{"named queries of an image3d", "adapter"};
  return get<compute::image2d>(id);
}

OWNER(clGetPlatformInfo, platform, get<compute::platform>);
OWNER(clGetDeviceInfo, device, get<compute::device>);
OWNER(clGetContextInfo, context, get<compute::context>);
OWNER(clGetCommandQueueInfo, command_queue, get<compute::command_queue>);
OWNER(clGetMemObjectInfo, buffer, only_buffer_at);
OWNER(clGetImageInfo, image2d, only_image2d_at);
OWNER(clGetPipeInfo, pipe, get<compute::pipe>);
OWNER(clGetSamplerInfo, image_sampler, get<compute::image_sampler>);
OWNER(clGetProgramInfo, program, get<compute::program>);
OWNER(clGetKernelInfo, kernel, get<compute::kernel>);
OWNER(clGetEventInfo, event, event_at);

// Queries answer with raw handles, which these constructors retain.
compute::platform retained(cl_platform_id handle) { return compute::platform(handle); }
compute::device retained(cl_device_id handle) { return compute::device(handle); }
compute::context retained(cl_context handle) { return compute::context(handle); }
compute::command_queue retained(cl_command_queue handle) { return compute::command_queue(handle); }
compute::buffer retained(cl_mem handle) { return compute::buffer(handle); }
compute::program retained(cl_program handle) { return compute::program(handle); }

void store_handle(const Request& request, void* handle) {
  with_handle_type(request, handle, [&](auto typed) { store(request, retained(typed)); });
}

template <class T>
Value conclude_query(const Request& request, const T& answer) {
  if (request.has("id")) store_handle(request, handle_in(answer));
  return value_of(answer);
}

template <class Method>
Value ask_at_run_time(const Request& request) {
  return with_answer_type(request, [&]<class T>(const T& /*example*/) {
    return conclude_query(request, Method::template ask<T>(request));
  });
}

template <class Method, int name>
Value ask_by_name(const Request& request) {
  const Id id = request.number("object");
  if constexpr (requires { Owner<Method>::at(id).template get_info<name>(); }) {
    return conclude_query(request, Owner<Method>::at(id).template get_info<name>());
  } else if constexpr (std::is_same_v<Method, methods::clGetKernelArgInfo>) {
    return value_of(get<compute::kernel>(id).get_arg_info<name>(request.number("index")));
  } else if constexpr (name == CL_PROGRAM_BUILD_LOG) {
    const auto& program = get<compute::program>(id);
    if (program.get_devices().front() != get<compute::device>(request, "device"))
      throw Unsupported{"build_log() is the first device's"};
    return program.build_log();
  } else {
    throw Unsupported{"the header gives this query no type"};
  }
}

constexpr std::array queries{
#define QUERY(function, name, type, version) \
  QueryRoute{#function, name, ask_at_run_time<methods::function>, ask_by_name<methods::function, name>},
#include "opencl/queries.def"
#undef QUERY
};

Value get_info(const Request& request) { return route_query(queries, request); }

}  // namespace

void offer_queries(Adapter& adapter) { adapter.offer("get_info", get_info, {"named"}); }

}  // namespace clcompat::adapter::boost_compute
