// Kernels, their arguments and their launches.
#include "control.hpp"

namespace clcompat::adapter::control {
namespace {

void create_kernel(const Request& request) {
  store(request, CREATE(kernel, clCreateKernel, raw<cl_program>(request, "program"), request.text("name").c_str()));
}

struct TemporaryKernels {
  std::vector<cl_kernel> all;

  ~TemporaryKernels() {
    for (auto* const kernel : all) Handle{Kind::kernel, kernel}.discard();
  }
};

Value create_kernels(const Request& request) {
  auto* const program = raw<cl_program>(request, "program");
  cl_uint count = 0;
  CALL(clCreateKernelsInProgram, program, 0, nullptr, &count);
  TemporaryKernels kernels{std::vector<cl_kernel>(count)};
  if (count != 0) CALL(clCreateKernelsInProgram, program, count, kernels.all.data(), nullptr);
  return list_of(kernels.all, [](auto kernel) { return ASK_TEXT(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME); });
}

void clone_kernel(const Request& request) {
  store(request, CREATE(kernel, clCloneKernel, raw<cl_kernel>(request, "kernel")));
}

void set_argument(cl_kernel kernel, cl_uint index, const Request& argument) {
  for (const char* key : {"buffer", "image", "sampler"}) {
    if (!argument.has(key)) continue;
    void* const handle = argument.is_null(key) ? nullptr : raw<void*>(argument, key);
    return CALL(clSetKernelArg, kernel, index, sizeof handle, &handle);
  }
  if (argument.has("svm")) {
    const auto* address = get<Allocation>(argument, "svm").address + argument.number_or_zero("offset");
    return CALL(clSetKernelArgSVMPointer, kernel, index, address);
  }
  if (argument.has("local")) return CALL(clSetKernelArg, kernel, index, argument.number("local"), nullptr);
  const auto value = argument.bytes("value");
  CALL(clSetKernelArg, kernel, index, value.size(), value.data());
}

void set_arg(const Request& request) {
  set_argument(raw<cl_kernel>(request, "kernel"), request.uint("index"), request.part("arg"));
}

void launch(const Request& request) {
  auto* const kernel = raw<cl_kernel>(request, "kernel");
  cl_uint index = 0;
  for (const auto& argument : request.parts("args")) set_argument(kernel, index++, argument);
  if (request.in_form("task")) return ENQUEUE(clEnqueueTask, kernel);
  const Ranges ranges(request);
  ENQUEUE(clEnqueueNDRangeKernel, kernel, static_cast<cl_uint>(ranges.global.size()), data_or_null(ranges.offset),
          data_or_null(ranges.global), data_or_null(ranges.local));
}

}  // namespace

void offer_kernels(Adapter& adapter) {
  adapter.offer("create_kernel", create_kernel);
  adapter.offer("create_kernels", create_kernels);
  adapter.offer("clone_kernel", clone_kernel);
  adapter.offer("set_arg", set_arg);
  adapter.offer("launch", launch, {"task"});
}

}  // namespace clcompat::adapter::control
