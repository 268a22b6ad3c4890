// Objects that are adopted from raw handles, copied and moved.

#include "oracles.hpp"

namespace checks {

// `info`, `query` and `retain` are the C API's for this type of handle.
template <class Object, class Info, class Retain>
void expect_ownership(const Object& original, Info info, cl_uint query, Retain retain) {
  const auto raw = original.get();
  const auto at_first = asked<cl_uint>(info, raw, query);
  const auto gained = [&] { return static_cast<int>(asked<cl_uint>(info, raw, query) - at_first); };
  {
    const Object sharing(raw, true);
    expect("the references gained by sharing", gained(), 1);
    must(retain(raw));
    Object owning(raw, false);
    expect("those after taking one over", gained(), 2);
    Object assigned;
    expect_same("an empty object", assigned(), nullptr);
    must(retain(raw));
    assigned = raw;
    expect("those after assigning a handle", gained(), 3);
    Object copy(sharing);
    copy = owning;
    expect("those after a copy", gained(), 4);
    const Object moved(std::move(copy));
    assigned = std::move(owning);
    expect("those after a move over another", gained(), 3);
    expect("== and !=", moved == assigned && !(moved != sharing) && moved != Object(), true);
  }
  expect("those at the end", gained(), 0);
}

template <class Object>
void expect_memory_ownership(const Object& original) {
  expect_ownership(original, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT, clRetainMemObject);
}

CHECK(ObjectOwnsOneReference) {
  const auto& type = point.at(0);
  const cl::Context own(device());
  if (type == "context") expect_ownership(own, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT, clRetainContext);
  if (type == "queue")
    expect_ownership(cl::CommandQueue(own), clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT, clRetainCommandQueue);
  if (type == "program")
    expect_ownership(cl::Program(own, shared_source), clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT, clRetainProgram);
  if (type == "kernel")
    expect_ownership(cl::Kernel(shared_program(), "add"), clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT, clRetainKernel);
  if (type == "event") expect_ownership(Ordering().before[0], clGetEventInfo, CL_EVENT_REFERENCE_COUNT, clRetainEvent);
  if (type == "buffer") expect_memory_ownership(buffer_of({1}));
  if (type == "memory") expect_memory_ownership<cl::Memory>(buffer_of({1}));
}

CHECK(ImageOwnsOneReference) {
  const auto& type = point.at(0);
  constexpr cl_mem_flags flags = CL_MEM_READ_ONLY;
  const auto buffer = buffer_of(counting(4));
  if (type == "1d") expect_memory_ownership(cl::Image1D(context(), flags, rgba, 4));
  if (type == "1d_buffer") expect_memory_ownership(cl::Image1DBuffer(context(), flags, rgba, 4, buffer));
  if (type == "1d_array") expect_memory_ownership(cl::Image1DArray(context(), flags, rgba, 2, 4, 0));
  if (type == "2d") expect_memory_ownership(cl::Image2D(context(), flags, rgba, 4, 3));
  if (type == "2d_array") expect_memory_ownership(cl::Image2DArray(context(), flags, rgba, 2, 4, 3, 0, 0));
  if (type == "3d") expect_memory_ownership(cl::Image3D(context(), flags, rgba, 4, 3, 2));
}

CHECK(SamplerOwnsOneReference) {
  expect_ownership(cl::Sampler(context(), CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST), clGetSamplerInfo,
                   CL_SAMPLER_REFERENCE_COUNT, clRetainSampler);
}

CHECK(PipeOwnsOneReference) { expect_memory_ownership(cl::Pipe(context(), word, 4)); }

CHECK(SubDeviceOwnsOneReference) {
  const auto ways = device().getInfo<CL_DEVICE_PARTITION_PROPERTIES>();
  device_needs(std::ranges::count(ways, CL_DEVICE_PARTITION_EQUALLY) != 0, "equal partition");
  const std::array<cl_device_partition_property, 3> singly{CL_DEVICE_PARTITION_EQUALLY, 1, 0};
  std::vector<cl::Device> parts;
  device().createSubDevices(singly.data(), &parts);

  expect_ownership(parts.at(0), clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT, clRetainDevice);
}

CHECK(PlatformAdoptsItsHandle) {
  cl::Platform assigned;
  expect_same("an empty platform", assigned(), nullptr);

  assigned = platform()();

  expect("== of an assigned and a constructed one", assigned == cl::Platform(platform()(), true), true);
  expect_same("the handle", assigned(), of_device<cl_platform_id>(CL_DEVICE_PLATFORM));
}

CHECK(AssignmentToItselfKeepsTheObject) {
  auto buffer = buffer_of({1, 2});
  auto& same = buffer;

  buffer = same;

  expect_elements("the buffer", contents(buffer), {1, 2});
}

CHECK(EmptyObjectsTouchNoDriver) {
  std::vector<cl::Pipe> pipes(2);
  std::vector<cl::DeviceCommandQueue> queues(2);

  pipes[0] = pipes[1];
  queues[0] = queues[1];
  pipes[1] = cl_mem{};
  queues[1] = cl_command_queue{};

  expect_same("a pipe", pipes[0](), nullptr);
  expect_same("a queue on a device", queues[0](), nullptr);
  for (const char* call : {"clRetainMemObject", "clReleaseMemObject", "clRetainCommandQueue", "clReleaseCommandQueue"})
    expect_calls(call, 0);
}

}  // namespace checks
