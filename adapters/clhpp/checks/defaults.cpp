// The default platform, device, context and queue.
#include <future>

#include "oracles.hpp"

namespace checks {

// The header then makes the other defaults from the platform's default device, which Rusticl 22.3 lacks.
void start_from_the_platform() {
  cl_uint count = 0;
  const auto status = clGetDeviceIDs(platform()(), CL_DEVICE_TYPE_DEFAULT, 0, nullptr, &count);
  if (status == CL_DEVICE_NOT_FOUND) throw Lacking{"the platform has no default device", "device"};
  cl::Platform::setDefault(platform());
}

CHECK(DefaultPlatformIsTheFirst) {
  cl_platform_id first = nullptr;
  must(clGetPlatformIDs(1, &first, nullptr));
  cl_int status = 1;
  cl::Platform filled;

  expect_same("getDefault()", cl::Platform::getDefault(&status)(), first);
  expect("its status", status, CL_SUCCESS);
  expect_same("get()", cl::Platform::get()(), first);
  expect("the status of get(&platform)", cl::Platform::get(&filled), CL_SUCCESS);
  expect_same("its platform", filled(), first);
}

CHECK(DefaultsBelongTogether) {
  start_from_the_platform();

  // The queue comes first, so that it has to make the others.
  const auto made = cl::CommandQueue::getDefault();

  expect_sent("clCreateContextFromType", "device_type", CL_DEVICE_TYPE_DEFAULT);
  expect_same("the queue's context", asked<cl_context>(clGetCommandQueueInfo, made(), CL_QUEUE_CONTEXT),
              cl::Context::getDefault()());
  expect_same("the queue's device", asked<cl_device_id>(clGetCommandQueueInfo, made(), CL_QUEUE_DEVICE),
              cl::Device::getDefault()());
  expect_same("the device's platform",
              asked<cl_platform_id>(clGetDeviceInfo, cl::Device::getDefault()(), CL_DEVICE_PLATFORM), platform()());
  expect_same("the queue of a second call", cl::CommandQueue::getDefault()(), made());
  expect_calls("clCreateContextFromType", 1);
}

template <class Object>
void expect_first_default_stays(const char* subject, const Object& first, const Object& second) {
  expect_same(subject, Object::setDefault(first)(), first());
  expect_same(subject, Object::setDefault(second)(), first());
  expect_same(subject, Object::getDefault()(), first());
}

CHECK(OnlyTheFirstSetDefaultCounts) {
  expect_first_default_stays("the default platform", platform(), cl::Platform());
  expect_first_default_stays("the default device", device(), cl::Device());
  expect_first_default_stays("the default context", context(), cl::Context(device()));
  expect_first_default_stays("the default queue", queue(), cl::CommandQueue(context()));
  expect_calls("clCreateContextFromType", 0);
}

CHECK(SetDefaultYieldsToADefaultInUse) {
  start_from_the_platform();
  const auto used = cl::CommandQueue::getDefault();

  expect_same("the default queue", cl::CommandQueue::setDefault(queue())(), used());
  expect_same("the default context", cl::Context::setDefault(context())(),
              asked<cl_context>(clGetCommandQueueInfo, used(), CL_QUEUE_CONTEXT));
}

CHECK(DeviceAndQueueFollowTheDefaultContext) {
  cl::Context::setDefault(cl::Context(device()));

  const auto made = cl::CommandQueue::getDefault();

  expect_same("the default device", cl::Device::getDefault()(), device()());
  expect_same("the queue's context", asked<cl_context>(clGetCommandQueueInfo, made(), CL_QUEUE_CONTEXT),
              cl::Context::getDefault()());
  expect_calls("clCreateContextFromType", 0);
}

// A stall holds the first thread in the making of the context while the others arrive.
CHECK(ThreadsShareOneDefault) {
  start_from_the_platform();
  const auto of_queue = [] {
    return asked<cl_context>(clGetCommandQueueInfo, cl::CommandQueue::getDefault()(), CL_QUEUE_CONTEXT);
  };
  const auto direct = [] { return cl::Context::getDefault().get(); };
  std::vector<std::future<cl_context>> threads;
  threads.reserve(6);

  for (int index = 0; index < 6; ++index)
    threads.push_back(std::async(std::launch::async, index % 2 == 0 ? +of_queue : +direct));

  for (auto& thread : threads) expect_same("a thread's context", thread.get(), direct());
  expect_calls("clCreateContextFromType", 1);
}

CHECK(FailedDefaultContextReachesEachUser) {
  cl::Platform::setDefault(platform());

  expect_code("the code from the queue", CL_OUT_OF_HOST_MEMORY, [] { cl::CommandQueue::getDefault(); });
  expect_code("the code from the context", CL_OUT_OF_HOST_MEMORY, [] { cl::Context::getDefault(); });
  expect_code("the code from the device", CL_OUT_OF_HOST_MEMORY, [] { cl::Device::getDefault(); });
  expect_code("the code from a buffer", CL_OUT_OF_HOST_MEMORY,
              [] { const cl::Buffer buffer(CL_MEM_READ_WRITE, word); });
  expect_code("the code from finish()", CL_OUT_OF_HOST_MEMORY, [] { cl::finish(); });
}

CHECK(FailedDefaultPlatformGivesItsCode) {
  expect_code("the code from the platform", CL_OUT_OF_HOST_MEMORY, [] { cl::Platform::getDefault(); });
  expect_code("the code from the context", CL_OUT_OF_HOST_MEMORY, [] { cl::Context::getDefault(); });
}

CHECK(BufferGoesToTheDefaultContext) {
  default_queue();
  auto numbers = counting(5);
  cl_int status = 1;

  const cl::Buffer buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 5 * word, numbers.data(), &status);

  expect("the status", status, CL_SUCCESS);
  expect_sent("clCreateBuffer", "context", address(context()()));
  expect_sent("clCreateBuffer", "flags", CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR);
  expect_elements("the buffer", contents(buffer), numbers);
}

CHECK(ProgramGoesToTheDefaultContext) {
  default_queue();
  const std::string source = shared_source;

  const auto program = point.at(0) == "text" ? cl::Program(source)
                                             : cl::Program(cl::Program::Sources{source.substr(0, 9), source.substr(9)});

  expect_sent("clCreateProgramWithSource", "context", address(context()()));
  expect_calls("clBuildProgram", 0);
  expect_that("its source", program.getInfo<CL_PROGRAM_SOURCE>() == source, "the text that was given");
}

}  // namespace checks
