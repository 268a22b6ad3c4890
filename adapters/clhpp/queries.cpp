// get_info: getInfo(name, &answer) by default, and getInfo<name>() as the form `named`.
#include "wrapper.hpp"

namespace clcompat::adapter::clhpp {
namespace {

// For each C function, the wrapper's two methods. The arguments after the method's name precede the query's own.
#define METHODS(function, object, method, ...)                                                                 \
  struct function {                                                                                            \
    template <class T>                                                                                         \
    static cl_int ask(const Request& request, T* answer) {                                                     \
      return object(request.number("object")).method(__VA_ARGS__ __VA_OPT__(, ) request.uint("code"), answer); \
    }                                                                                                          \
    template <cl_uint name>                                                                                    \
    static auto named(const Request& request, cl_int* status)                                                  \
        -> decltype(object(0).template method<name>(__VA_ARGS__ __VA_OPT__(, ) status)) {                      \
      return object(request.number("object")).template method<name>(__VA_ARGS__ __VA_OPT__(, ) status);        \
    }                                                                                                          \
  }

namespace methods {
METHODS(clGetPlatformInfo, get<cl::Platform>, getInfo);
METHODS(clGetDeviceInfo, get<cl::Device>, getInfo);
METHODS(clGetContextInfo, get<cl::Context>, getInfo);
METHODS(clGetCommandQueueInfo, get<cl::CommandQueue>, getInfo);
METHODS(clGetMemObjectInfo, memory_at, getInfo);
METHODS(clGetImageInfo, image_at, getImageInfo);
METHODS(clGetPipeInfo, get<cl::Pipe>, getInfo);
METHODS(clGetSamplerInfo, get<cl::Sampler>, getInfo);
METHODS(clGetProgramInfo, get<cl::Program>, getInfo);
METHODS(clGetProgramBuildInfo, get<cl::Program>, getBuildInfo, get<cl::Device>(request, "device"));
METHODS(clGetKernelInfo, get<cl::Kernel>, getInfo);
METHODS(clGetKernelWorkGroupInfo, get<cl::Kernel>, getWorkGroupInfo, get<cl::Device>(request, "device"));
METHODS(clGetKernelArgInfo, get<cl::Kernel>, getArgInfo, request.uint("index"));
METHODS(clGetEventInfo, event_at, getInfo);
METHODS(clGetEventProfilingInfo, event_at, getProfilingInfo);
}  // namespace methods

cl::Platform retained(cl_platform_id handle) { return cl::Platform(handle, true); }
cl::Device retained(cl_device_id handle) { return cl::Device(handle, true); }
cl::Context retained(cl_context handle) { return cl::Context(handle, true); }
cl::CommandQueue retained(cl_command_queue handle) { return cl::CommandQueue(handle, true); }
cl::Buffer retained(cl_mem handle) { return cl::Buffer(handle, true); }
cl::Program retained(cl_program handle) { return cl::Program(handle, true); }

void store_handle(const Request& request, void* handle) {
  with_handle_type(request, handle, [&](auto typed) { store(request, retained(typed)); });
}

// Keeps the very object that the wrapper returned, so that its own counting of references is what shows.
template <class T>
void store_answer(const Request& request, T& answer) {
  if constexpr (std::is_same_v<T, cl::Memory>) {
    store(request, retained(answer()));  // a parent is a buffer, but comes as plain Memory
  } else if constexpr (requires { answer(); }) {
    store(request, std::move(answer));
  } else if constexpr (requires { answer.front()(); }) {
    store(request, std::move(answer.at(0)));
  } else {
    store_handle(request, handle_in(answer));
  }
}

template <class T>
Value conclude_query(const Request& request, cl_int status, T& answer) {
  Value value = value_of(answer);
  if (status != CL_SUCCESS) throw Failure{.type = "status", .code = status, .value = value};
  if (request.has("id")) store_answer(request, answer);
  return value;
}

template <class Methods>
Value ask_at_run_time(const Request& request) {
  return with_answer_type(request, [&](auto answer) {
    check(Methods::ask(request, &answer));
    return conclude_query(request, CL_SUCCESS, answer);
  });
}

template <class Methods, cl_uint name>
Value ask_by_name(const Request& request) {
  cl_int status = CL_SUCCESS;
  if constexpr (requires { Methods::template named<name>(request, &status); }) {
    auto answer = Methods::template named<name>(request, &status);
    return conclude_query(request, status, answer);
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

}  // namespace clcompat::adapter::clhpp
