// Confirms the findings of ci/baselines/boost-compute.toml without clcompat:
//
//   c++ -ftrivial-auto-var-init=pattern findings.cpp -lOpenCL -o findings
//   ./findings NAME
//
// Add -DNDEBUG for assertions off, and -DBOOST_COMPUTE_USE_OFFLINE_CACHE -lboost_filesystem for the disk cache (then
// point HOME at an empty folder). Without NAME it lists the findings. Each prints what it expected and what it got, on
// the default device. The program stands in for some OpenCL functions, to make them fail or to pose as another device.
#define CL_TARGET_OPENCL_VERSION 300
#include <dlfcn.h>

#include <boost/compute/algorithm/inclusive_scan.hpp>
#include <boost/compute/algorithm/reduce.hpp>
#include <boost/compute/algorithm/sort.hpp>
#include <boost/compute/core.hpp>
#include <boost/compute/image.hpp>
#include <fstream>
#include <iostream>
#include <map>

namespace compute = boost::compute;

namespace {

std::string failing;        // the function that returns CL_OUT_OF_RESOURCES, -5
bool old_platform = false;  // the device and its platform claim OpenCL 1.0
bool gpu = false;           // the device claims to be a GPU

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

MAY_FAIL(clWaitForEvents, (cl_uint a, const cl_event* b), a, b)
MAY_FAIL(clRetainMemObject, (cl_mem a), a)
MAY_FAIL(clReleaseMemObject, (cl_mem a), a)
MAY_FAIL(clGetPlatformIDs, (cl_uint a, cl_platform_id* b, cl_uint* c), a, b, c)
MAY_FAIL(clGetMemObjectInfo, (cl_mem a, cl_uint b, size_t c, void* d, size_t* e), a, b, c, d, e)
MAY_FAIL(clGetSupportedImageFormats,
         (cl_context a, cl_mem_flags b, cl_uint c, cl_uint d, cl_image_format* e, cl_uint* f), a, b, c, d, e, f)
ANNOUNCED(cl_sampler, clCreateSamplerWithProperties, (cl_context a, const cl_ulong* b, cl_int* c), a, b, c)
ANNOUNCED(cl_mem, clCreateImage,
          (cl_context a, cl_mem_flags b, const cl_image_format* c, const cl_image_desc* d, void* e, cl_int* f), a, b, c,
          d, e, f)
ANNOUNCED(cl_int, clEnqueueFillBuffer,
          (cl_command_queue a, cl_mem b, const void* c, size_t d, size_t e, size_t f, cl_uint g, const cl_event* h,
           cl_event* i),
          a, b, c, d, e, f, g, h, i)

extern "C" cl_int clUnloadPlatformCompiler(cl_platform_id) {
  got("a call of clUnloadPlatformCompiler, which returns -5");
  return CL_OUT_OF_RESOURCES;
}

extern "C" cl_int clGetPlatformInfo(cl_platform_id platform, cl_uint name, size_t size, void* value, size_t* needed) {
  const cl_int status = REAL(clGetPlatformInfo)(platform, name, size, value, needed);
  if (old_platform && name == CL_PLATFORM_VERSION && value != nullptr)
    std::copy_n("OpenCL 1.0", 10, static_cast<char*>(value));
  return status;
}

extern "C" cl_int clGetDeviceInfo(cl_device_id device, cl_uint name, size_t size, void* value, size_t* needed) {
  if (failing == "clGetDeviceInfo") return CL_OUT_OF_RESOURCES;
  const cl_int status = REAL(clGetDeviceInfo)(device, name, size, value, needed);
  if (old_platform && name == CL_DEVICE_VERSION && value != nullptr)
    std::copy_n("OpenCL 1.0", 10, static_cast<char*>(value));
  if (gpu && name == CL_DEVICE_TYPE) *static_cast<cl_device_type*>(value) = CL_DEVICE_TYPE_GPU;
  return status;
}

extern "C" cl_int clGetProgramBuildInfo(cl_program program, cl_device_id device, cl_uint name, size_t size, void* value,
                                        size_t* needed) {
  if (failing == "clGetProgramBuildInfo") return CL_OUT_OF_RESOURCES;
  if (name != CL_PROGRAM_BUILD_LOG) return REAL(clGetProgramBuildInfo)(program, device, name, size, value, needed);
  const std::string log = device == compute::system::default_device().id() ? "the first log" : "the second log";
  if (value != nullptr) std::copy_n(log.c_str(), log.size() + 1, static_cast<char*>(value));
  if (needed != nullptr) *needed = log.size() + 1;
  return CL_SUCCESS;
}

extern "C" cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                                         const size_t* offset, const size_t* global, const size_t* local, cl_uint count,
                                         const cl_event* wait, cl_event* event) {
  if (old_platform && offset != nullptr) return CL_INVALID_GLOBAL_OFFSET;
  return REAL(clEnqueueNDRangeKernel)(queue, kernel, dimensions, offset, global, local, count, wait, event);
}

// Like some drivers, returns a program together with the error, so that the log can be read.
extern "C" cl_program clLinkProgram(cl_context, cl_uint, const cl_device_id*, const char*, cl_uint,
                                    const cl_program* inputs, void (*)(cl_program, void*), void*, cl_int* status) {
  *status = CL_LINK_PROGRAM_FAILURE;
  clRetainProgram(inputs[0]);
  return inputs[0];
}

extern "C" cl_kernel clCloneKernel(cl_kernel, cl_int* status) {
  *status = CL_OUT_OF_RESOURCES;
  return nullptr;
}

namespace {

struct Setting {
  compute::device device = compute::system::default_device();
  compute::context context{device};
  compute::command_queue queue{context, device};
  compute::buffer buffer{context, 1024};
  compute::program program = compute::program::create_with_source("kernel void k(int a) {}", context);

  compute::kernel kernel() {
    program.build();
    return program.create_kernel("k");
  }

  compute::vector<int> ones(std::size_t count) { return {count, 1, queue}; }
};

struct Finding {
  const char* expected;
  void (*show)(Setting&);
};

std::map<std::string, Finding> findings;

#define FINDING(name, expected)                                                       \
  void name(Setting& s);                                                              \
  const bool name##_listed = findings.emplace(#name, Finding{expected, name}).second; \
  void name([[maybe_unused]] Setting& s)

FINDING(small_gpu_reduce, "1000, with POCL_MAX_WORK_GROUP_SIZE=64") {
  gpu = true;
  const auto numbers = s.ones(1000);
  int sum = 0;
  compute::reduce(numbers.begin(), numbers.end(), &sum, s.queue);
  got(sum);
}

FINDING(small_gpu_scan, "success, with POCL_MAX_WORK_GROUP_SIZE=64") {
  gpu = true;
  auto numbers = s.ones(1000);
  compute::inclusive_scan(numbers.begin(), numbers.end(), numbers.begin(), s.queue);
}

FINDING(small_gpu_sort, "success, with POCL_MAX_WORK_GROUP_SIZE=64") {
  gpu = true;
  auto numbers = s.ones(1000);
  compute::sort(numbers.begin(), numbers.end(), s.queue);
}

FINDING(out_of_order_reduce, "1000000 each time") {
  const auto numbers = s.ones(1'000'000);
  s.queue.finish();
  compute::command_queue unordered(s.context, s.device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  for (int round = 0; round < 3; ++round) {
    int sum = 0;
    compute::reduce(numbers.begin(), numbers.end(), &sum, unordered);
    unordered.finish();
    got(sum);
  }
}

FINDING(fill_of_one, "two successes") {
  const compute::buffer hidden(s.context, 64, CL_MEM_HOST_NO_ACCESS);
  for (const int count : {2, 1}) {
    compute::fill_n(compute::make_buffer_iterator<int>(hidden), count, 7, s.queue);
    got("success");
  }
}

FINDING(misaligned_sub_buffer, "status -13") { s.buffer.create_subbuffer(0, 4, 4); }
FINDING(out_of_bounds, "status -30") { s.queue.enqueue_copy_buffer(s.buffer, s.buffer, 0, 1020, 8); }
FINDING(argument_index, "status -49") { s.kernel().set_arg(1, 0); }
FINDING(empty_buffer, "status -61") { got(compute::buffer(s.context, 0).size()); }
FINDING(failed_link, "status -17") { compute::program::link({s.program}, s.context); }
FINDING(failed_clone, "status -5") { got(s.kernel().clone().get()); }
FINDING(failed_unload, "status -5") { s.device.platform().unload_compiler(); }
FINDING(call_name, "a message that names clCreateKernel") { s.program.create_kernel("absent"); }
FINDING(partition_properties, "a list") { got(s.device.get_info<CL_DEVICE_PARTITION_PROPERTIES>()); }

FINDING(partition_type, "0, on a driver that answers with an empty list") {
  std::cout << std::hex;
  got(s.device.get_info<CL_DEVICE_PARTITION_TYPE>());
}

FINDING(compile_log, "a failure with the log") {
  try {
    compute::program::create_with_source("not OpenCL C", s.context).compile();
  } catch (const compute::program_build_failure& failure) {
    got(failure.build_log());
  }
}

FINDING(wait_list, "status -5") {
  failing = "clWaitForEvents";
  compute::wait_list(s.queue.enqueue_marker()).wait();
}

FINDING(platforms, "status -5") {
  failing = "clGetPlatformIDs";
  got(compute::system::platforms().size());
}

FINDING(image_formats, "status -5") {
  failing = "clGetSupportedImageFormats";
  got(compute::image2d::get_supported_formats(s.context).size());
}

FINDING(log_query, "status -11, the build's own") {
  failing = "clGetProgramBuildInfo";
  compute::program::create_with_source("not OpenCL C", s.context).build();
}

FINDING(vector_destructor, "that the process goes on") {
  const auto numbers = s.ones(4);
  failing = "clGetMemObjectInfo";
}

FINDING(failed_release, "that the process goes on") {
  const compute::buffer other(s.context, 4);
  failing = "clReleaseMemObject";
}

FINDING(failed_retain, "status -5, or 2 references") {
  clRetainMemObject(s.buffer.get());
  failing = "clRetainMemObject";
  got(compute::buffer(s.buffer).size());
  got(s.buffer.reference_count());
}

FINDING(sub_device_query, "the same count twice") {
  const auto part = s.device.partition_equally(1).front();
  got(part.get_info<CL_DEVICE_REFERENCE_COUNT>());
  {
    const std::vector copies{part};
    failing = "clGetDeviceInfo";
  }
  failing.clear();
  got(part.get_info<CL_DEVICE_REFERENCE_COUNT>());
}

FINDING(sub_device_context, "the same count twice, on a driver whose contexts name their sub-devices") {
  const auto part = s.device.partition_equally(1).front();
  const compute::context of_part(part);
  clRetainDevice(part.id());  // so that the device survives to be asked
  got(part.get_info<CL_DEVICE_REFERENCE_COUNT>());
  of_part.get_device();
  got(part.get_info<CL_DEVICE_REFERENCE_COUNT>());
}

FINDING(released_context, "success, also on a driver that refuses to retain a released context") {
  compute::context owner(s.device);
  compute::command_queue queue(owner, s.device);
  const compute::buffer buffer(owner, 4);
  owner = compute::context();
  queue.enqueue_write_buffer(buffer, 0, 4, "abc");
}

FINDING(header_version, "no call newer than OpenCL 1.0") {
  old_platform = true;
  const compute::image2d image(s.context, 4, 4, compute::image_format(CL_RGBA, CL_FLOAT));
  const compute::image_sampler sampler(s.context, false, CL_ADDRESS_NONE, CL_FILTER_NEAREST);
  s.device.platform().unload_compiler();
}

FINDING(too_new, "a refusal that names OpenCL 1.2") {
  old_platform = true;
  s.queue.enqueue_fill_buffer(s.buffer, "x", 1, 0, 4);
}

FINDING(offset_on_1_0, "success") {
  auto kernel = s.kernel();
  kernel.set_arg(0, 0);
  old_platform = true;
  s.queue.enqueue_1d_range_kernel(kernel, 0, 1, 0);
}

FINDING(edited_header, "kernel_1, then kernel_2") {
  for (const int value : {1, 2}) {
    std::ofstream("value.h") << "#define NAME kernel_" << value << '\n';
    const auto program =
        compute::program::build_with_source("#include \"value.h\"\nkernel void NAME() {}", s.context, "-I.");
    got(program.get_info<CL_PROGRAM_KERNEL_NAMES>());
  }
}

FINDING(cached_source, "the source twice") {
  for (int round = 0; round < 2; ++round)
    got(compute::program::build_with_source("kernel void k() {}", s.context).source());
}

FINDING(cached_argument_name, "the name twice, also on a driver whose binaries hold no names") {
  for (int round = 0; round < 2; ++round) {
    const auto program =
        compute::program::build_with_source("kernel void k(int name) {}", s.context, "-cl-kernel-arg-info");
    got(program.create_kernel("k").get_arg_info<CL_KERNEL_ARG_NAME>(0));
  }
}

FINDING(two_devices_log, "the first log and the second, with POCL_DEVICES='pthread pthread'") {
  try {
    compute::program::create_with_source("not OpenCL C", compute::context(s.device.platform().devices())).build();
  } catch (const compute::program_build_failure& failure) {
    got(failure.build_log());
  }
}

FINDING(two_devices_cold, "2 devices, with POCL_DEVICES='pthread pthread'") {
  const compute::context both(s.device.platform().devices());
  got(compute::program::build_with_source("kernel void cold() {}", both).get_devices().size());
}

FINDING(two_devices_warm, "2 devices, with POCL_DEVICES='pthread pthread'") {
  compute::program::build_with_source("kernel void warm() {}", s.context);
  const compute::context both(s.device.platform().devices());
  got(compute::program::build_with_source("kernel void warm() {}", both).get_devices().size());
}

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
    got("no exception");
  } catch (const compute::opencl_error& error) {
    got("status " + std::to_string(error.error_code()) + ", " + error.what());
  } catch (...) {
    got("an exception without a status");
  }
}
