// Confirms the findings of ci/baselines/clhpp.toml without clcompat:
//
//   c++ -ftrivial-auto-var-init=pattern -DCL_HPP_ENABLE_EXCEPTIONS findings.cpp -lOpenCL -o findings
//   ./findings NAME
//
// Leave the macro out for the findings with exceptions off. Without NAME it lists them. Each prints what it expected
// and what it got, on the first device. The program stands in for some OpenCL functions, to make them fail or to pose
// as an older platform.
//
// Two findings are that the header does not compile. This shows minimum_120, and with both macros at 110, target_110:
//
//   echo '#include <CL/opencl.hpp>' |
//     c++ -x c++ -fsyntax-only -DCL_HPP_TARGET_OPENCL_VERSION=300 -DCL_HPP_MINIMUM_OPENCL_VERSION=120 -
#define CL_HPP_TARGET_OPENCL_VERSION 300
#define CL_HPP_MINIMUM_OPENCL_VERSION 100
#include <dlfcn.h>

#include <CL/opencl.hpp>
#include <iostream>
#include <map>

namespace {

std::string failing;        // the function that returns CL_OUT_OF_RESOURCES, -5
bool old_platform = false;  // the platform claims OpenCL 1.1

template <class T>
void got(const T& value) {
  std::cout << "got " << value << std::endl;
}

}  // namespace

#define REAL(name) reinterpret_cast<decltype(&(name))>(dlsym(RTLD_NEXT, #name))
#define MAY_FAIL(name, parameters, ...) \
  extern "C" cl_int name parameters { return failing == #name ? CL_OUT_OF_RESOURCES : REAL(name)(__VA_ARGS__); }
#define ANNOUNCED(Result, name, parameters, ...) \
  extern "C" Result name parameters {            \
    if (old_platform) got("a call of " #name);   \
    return REAL(name)(__VA_ARGS__);              \
  }

MAY_FAIL(clFinish, (cl_command_queue a), a)
MAY_FAIL(clRetainMemObject, (cl_mem a), a)
MAY_FAIL(clWaitForEvents, (cl_uint a, const cl_event* b), a, b)
MAY_FAIL(clGetDeviceInfo, (cl_device_id a, cl_uint b, size_t c, void* d, size_t* e), a, b, c, d, e)
MAY_FAIL(clGetContextInfo, (cl_context a, cl_uint b, size_t c, void* d, size_t* e), a, b, c, d, e)
MAY_FAIL(clGetProgramBuildInfo, (cl_program a, cl_device_id b, cl_uint c, size_t d, void* e, size_t* f), a, b, c, d, e,
         f)
ANNOUNCED(cl_sampler, clCreateSamplerWithProperties, (cl_context a, const cl_ulong* b, cl_int* c), a, b, c)
ANNOUNCED(cl_int, clEnqueueFillBuffer,
          (cl_command_queue a, cl_mem b, const void* c, size_t d, size_t e, size_t f, cl_uint g, const cl_event* h,
           cl_event* i),
          a, b, c, d, e, f, g, h, i)

extern "C" cl_int clGetPlatformInfo(cl_platform_id platform, cl_uint name, size_t size, void* value, size_t* needed) {
  const cl_int status = REAL(clGetPlatformInfo)(platform, name, size, value, needed);
  if (old_platform && name == CL_PLATFORM_VERSION && value != nullptr)
    std::copy_n("OpenCL 1.1", 10, static_cast<char*>(value));
  return status;
}

extern "C" cl_int clGetProgramInfo(cl_program program, cl_uint name, size_t size, void* value, size_t* needed) {
  if (failing == "clGetProgramInfo" && name != CL_PROGRAM_BINARIES) return CL_OUT_OF_RESOURCES;
  return REAL(clGetProgramInfo)(program, name, size, value, needed);
}

// Like some drivers, returns a program together with the error, so that the log can be read.
extern "C" cl_program clLinkProgram(cl_context context, cl_uint, const cl_device_id*, const char*, cl_uint,
                                    const cl_program* inputs, void (*)(cl_program, void*), void*, cl_int* status) {
  *status = context == nullptr ? CL_INVALID_CONTEXT : CL_LINK_PROGRAM_FAILURE;
  if (context == nullptr) return nullptr;
  clRetainProgram(inputs[0]);
  return inputs[0];
}

extern "C" cl_kernel clCloneKernel(cl_kernel, cl_int* status) {
  *status = CL_OUT_OF_RESOURCES;
  return nullptr;
}

extern "C" cl_int clEnqueueSVMMap(cl_command_queue queue, cl_bool, cl_map_flags, void*, size_t, cl_uint,
                                  const cl_event*, cl_event*) {
  std::cout << "got a map, which fails, in " << cl::CommandQueue(queue, true).getInfo<CL_QUEUE_CONTEXT>().get() << '\n';
  return CL_OUT_OF_RESOURCES;
}

extern "C" void clSVMFree(cl_context, void*) { got("a call of clSVMFree"); }

namespace {

struct Setting {
  cl::Context context{CL_DEVICE_TYPE_ALL};
  cl::Device device = context.getInfo<CL_CONTEXT_DEVICES>().front();
  cl::CommandQueue queue{context, device};
  cl::Buffer buffer{context, CL_MEM_READ_WRITE, 16};
  cl::Program program{context, "kernel void k(int a) {}"};
  std::vector<int> numbers{1, 2, 3, 4};
  cl_int status = CL_SUCCESS;

  cl::Kernel kernel() {
    program.build();
    return {program, "k"};
  }
};

struct Finding {
  const char* expected;
  void (*show)(Setting&);
};

std::map<std::string, Finding> findings;

#define FINDING(name, expected)                                                       \
  void name(Setting& s);                                                              \
  const bool name##_listed = findings.emplace(#name, Finding{expected, name}).second; \
  void name(Setting& s)

FINDING(version_query, "status -5, not a crash") {
  failing = "clGetDeviceInfo";
  const cl::CommandQueue queue(s.context, s.device, 0, &s.status);
  got(s.status);
}

FINDING(sampler_call, "no call newer than OpenCL 1.1") {
  old_platform = true;
  const cl::Sampler sampler(s.context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
}

FINDING(too_new, "a refusal that names OpenCL 1.2") {
  old_platform = true;
  s.queue.enqueueFillBuffer(s.buffer, 0, 0, 4);
}

FINDING(default_language, "no language version that the device lacks") {
  got(s.device.getInfo<CL_DEVICE_OPENCL_C_VERSION>());
  got(cl::Program(s.context, "kernel void k() {}", true).getBuildInfo<CL_PROGRAM_BUILD_OPTIONS>(s.device));
}

FINDING(svm_allocator, "a map in the allocator's context, then a call of clSVMFree") {
  std::cout << "the allocator's context is " << s.context.get() << '\n';
  cl::SVMAllocator<int, cl::SVMTraitCoarse<>>(s.context).allocate(1);
}

#ifdef CL_HPP_ENABLE_EXCEPTIONS

FINDING(link_name, "a failure of clLinkProgram, with a log") { cl::linkProgram(s.program, s.program); }
FINDING(migrate_name, "a failure of clEnqueueMigrateMemObjects") { s.queue.enqueueMigrateMemObjects({}, 0); }
FINDING(unmap_name, "a failure of clEnqueueUnmapMemObject") { s.queue.enqueueUnmapMemObject(s.buffer, nullptr); }
FINDING(svm_argument_name, "a failure of clSetKernelArgSVMPointer") { s.kernel().setArg(1, s.numbers.data()); }

// Only later releases have this constructor.
template <class Buffer, class Properties = std::vector<cl_mem_properties>>
void make_empty_buffer_with_properties(const cl::Context& context) {
  if constexpr (std::is_constructible_v<Buffer, cl::Context, Properties, cl_mem_flags, size_t>) {
    const Buffer buffer(context, Properties(), CL_MEM_READ_WRITE, 0);
  } else {
    got("no such constructor");
  }
}

FINDING(properties_name, "a failure of clCreateBufferWithProperties") {
  make_empty_buffer_with_properties<cl::Buffer>(s.context);
}

FINDING(link_leak, "1 reference") {
  try {
    cl::linkProgram(s.program, s.program);
  } catch (const cl::Error&) {
    got(s.program.getInfo<CL_PROGRAM_REFERENCE_COUNT>());
  }
}

FINDING(log_query, "a failure of clBuildProgram, status -11") {
  failing = "clGetProgramBuildInfo";
  cl::Program(s.context, "not OpenCL C").build();
}

FINDING(message, "a message that tells the code") {
  failing = "clFinish";
  try {
    s.queue.finish();
  } catch (const cl::Error& error) {
    got(error.what());
  }
}

#else

FINDING(uninitialised_answer, "a fixed value, such as 0") {
  failing = "clGetContextInfo";
  std::cout << std::hex;
  got(s.context.getInfo<CL_CONTEXT_NUM_DEVICES>(&s.status));
}

FINDING(copy_wait, "status -5") {
  failing = "clWaitForEvents";
  got(cl::copy(s.queue, s.numbers.begin(), s.numbers.end(), s.buffer));
}

FINDING(functor_argument, "status -51, for an argument of the wrong size") {
  auto kernel = s.kernel();
  kernel.setArg(0, 1);
  cl::KernelFunctor<cl_long> functor(kernel);
  functor(cl::EnqueueArgs(s.queue, cl::NDRange(1)), 1, s.status);
  s.queue.finish();
  got(s.status);
}

FINDING(failed_clone, "some way to learn of status -5") { got(s.kernel().clone().get()); }

FINDING(binary_sizes, "status -5") {
  s.program.build();
  failing = "clGetProgramInfo";
  got(s.program.getInfo<CL_PROGRAM_BINARIES>(&s.status).size());
  got(s.status);
}

FINDING(link_context, "status -5") {
  failing = "clGetProgramInfo";
  cl::linkProgram(s.program, s.program, nullptr, nullptr, nullptr, &s.status);
  got(s.status);
}

FINDING(failed_retain, "2 references") {
  clRetainMemObject(s.buffer.get());
  failing = "clRetainMemObject";
  got(cl::Buffer(s.buffer).getInfo<CL_MEM_SIZE>());
  got(s.buffer.getInfo<CL_MEM_REFERENCE_COUNT>());
}

#endif

}  // namespace

int main(int count, char** words) {
  const auto finding = findings.find(count == 2 ? words[1] : "");
  if (finding == findings.end()) {
    for (const auto& listed : findings) std::cout << listed.first << '\n';
    return 2;
  }
  std::cout << "expected " << finding->second.expected << std::endl;
  try {
    Setting setting;
    finding->second.show(setting);
#ifdef CL_HPP_ENABLE_EXCEPTIONS
  } catch (const cl::Error& error) {
    got("a failure of " + std::string(error.what()) + ", status " + std::to_string(error.err()));
#endif
  } catch (const std::exception& error) {
    got(error.what());
  }
}
