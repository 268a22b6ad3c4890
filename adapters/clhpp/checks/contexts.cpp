// Each constructor of Context and of CommandQueue.

#include "oracles.hpp"

namespace checks {

void CL_CALLBACK ignore_notice(const char*, const void*, cl::size_type, void*) {}

cl_device_type own_type() {
  return of_device<cl_device_type>(CL_DEVICE_TYPE) & ~cl_device_type{CL_DEVICE_TYPE_DEFAULT};
}

CHECK(ContextGetsItsPropertiesAndCallback) {
  static int data = 0;
  const std::vector<cl_context_properties> properties{CL_CONTEXT_PLATFORM,
                                                      reinterpret_cast<cl_context_properties>(platform()()), 0};
  cl_int status = 1;
  const auto make = [&](const auto& devices) {
    return cl::Context(devices, properties.data(), ignore_notice, &data, &status);
  };
  const auto& from = point.at(0);

  const auto made = from == "device" ? make(device()) : from == "list" ? make(std::vector{device()}) : make(own_type());

  expect("the status", status, CL_SUCCESS);
  expect_sent(from == "type" ? "clCreateContextFromType" : "clCreateContext", "user_data", address(&data));
  expect_that("its properties", made.getInfo<CL_CONTEXT_PROPERTIES>() == properties, "those that were given");
  const auto devices = made.getInfo<CL_CONTEXT_DEVICES>();
  expect("how often it holds the device", std::count(devices.begin(), devices.end(), device()), 1);
}

CHECK(ContextOfATypeFindsAPlatform) {
  const cl::Context made(own_type());

  expect_sent("clCreateContextFromType", "device_type", own_type());
  for (const auto& member : made.getInfo<CL_CONTEXT_DEVICES>()) {
    expect_that("a device's type", (asked<cl_device_type>(clGetDeviceInfo, member(), CL_DEVICE_TYPE) & own_type()) != 0,
                "the one asked for");
  }
}

CHECK(ContextOfAnAbsentTypeIsNotFound) {
  expect_code("the code", CL_DEVICE_NOT_FOUND, [] { const cl::Context made(CL_DEVICE_TYPE_ACCELERATOR); });
}

CHECK(ContextOfATypeReportsAFailedSearch) {
  expect_code("the code", CL_OUT_OF_HOST_MEMORY, [] { const cl::Context made(CL_DEVICE_TYPE_ALL); });
  expect_calls("clCreateContextFromType", 0);
}

CHECK(ContextOfATypeReportsAFailedListOfPlatforms) {
  expect_code("the code", CL_OUT_OF_HOST_MEMORY, [] { const cl::Context made(CL_DEVICE_TYPE_ALL); });
}

template <class Properties>
void expect_queues_with(Properties properties, cl_command_queue_properties bits) {
  default_queue();
  const cl::Context other(device());
  Numbers statuses(3, 1);

  const std::vector made{cl::CommandQueue(properties, &statuses[0]), cl::CommandQueue(other, properties, &statuses[1]),
                         cl::CommandQueue(other, device(), properties, &statuses[2])};

  expect_elements("the statuses", statuses, Numbers(3, CL_SUCCESS));
  for (const auto& one : made) {
    expect("the properties", asked<cl_command_queue_properties>(clGetCommandQueueInfo, one(), CL_QUEUE_PROPERTIES),
           bits);
    expect_same("the device", asked<cl_device_id>(clGetCommandQueueInfo, one(), CL_QUEUE_DEVICE), device()());
    expect_same("the context", asked<cl_context>(clGetCommandQueueInfo, one(), CL_QUEUE_CONTEXT),
                &one == made.data() ? context()() : other());
  }
}

CHECK(EachQueueConstructorKeepsItsProperties) {
  expect_queues_with(cl::QueueProperties::None, 0);
  expect_queues_with(cl::QueueProperties::Profiling, CL_QUEUE_PROFILING_ENABLE);
  expect_queues_with(cl_command_queue_properties{CL_QUEUE_PROFILING_ENABLE}, CL_QUEUE_PROFILING_ENABLE);
}

CHECK(QueuePropertiesCombine) {
  const auto both = cl::QueueProperties::Profiling | cl::QueueProperties::OutOfOrder;

  expect_queues_with(both, CL_QUEUE_PROFILING_ENABLE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  expect_queues_with(both & cl::QueueProperties::OutOfOrder, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
}

}  // namespace checks
