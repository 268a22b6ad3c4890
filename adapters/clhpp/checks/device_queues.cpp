// Queues on the device.

#include "oracles.hpp"

namespace checks {

constexpr cl_command_queue_properties on_device = CL_QUEUE_ON_DEVICE | CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;

// Comes before any request for such a queue, at which PoCL 3.1 would end the process.
void need_device_queues(cl_uint count) {
  device_needs(of_device<cl_uint>(CL_DEVICE_MAX_ON_DEVICE_QUEUES) >= count,
               count == 1 ? "queue on it" : "second queue on it");
  default_queue();
}

cl_uint device_queue_size() { return of_device<cl_uint>(CL_DEVICE_QUEUE_ON_DEVICE_PREFERRED_SIZE) / 2; }

void expect_device_queue(const cl::DeviceCommandQueue& made, cl_command_queue_properties properties) {
  expect("the properties", made.getInfo<CL_QUEUE_PROPERTIES>(), properties);
  expect_same("the context", asked<cl_context>(clGetCommandQueueInfo, made(), CL_QUEUE_CONTEXT), context()());
  if (point.at(0) == "sized")
    expect_that("the size", made.getInfo<CL_QUEUE_SIZE>() == device_queue_size(), "the one asked for");
}

CHECK(DeviceQueuePropertiesCombine) {
  const auto both = cl::DeviceQueueProperties::None | cl::DeviceQueueProperties::Profiling;

  expect("the bits", static_cast<cl_command_queue_properties>(both), CL_QUEUE_PROFILING_ENABLE);
}

CHECK(DeviceQueueKeepsItsProperties) {
  need_device_queues(1);
  constexpr auto profiling = cl::DeviceQueueProperties::Profiling;
  const auto& form = point.at(0);

  const auto made = form == "default"   ? cl::DeviceCommandQueue(profiling)
                    : form == "context" ? cl::DeviceCommandQueue(context(), device(), profiling)
                                        : cl::DeviceCommandQueue(context(), device(), device_queue_size(), profiling);

  expect_device_queue(made, on_device | CL_QUEUE_PROFILING_ENABLE);
}

CHECK(DefaultDeviceQueueIsFoundFromAHostQueue) {
  need_device_queues(1);
  using Queue = cl::DeviceCommandQueue;
  const auto& form = point.at(0);

  const auto made = form == "default"   ? Queue::makeDefault()
                    : form == "context" ? Queue::makeDefault(context(), device())
                                        : Queue::makeDefault(context(), device(), device_queue_size());

  expect_device_queue(made, on_device | CL_QUEUE_ON_DEVICE_DEFAULT);
  expect_same("the default", Queue::getDefault(queue())(), made());
}

CHECK(DefaultDeviceQueueCanBeReplaced) {
  need_device_queues(2);
  const bool is_2_x = device_text(CL_DEVICE_VERSION).starts_with("OpenCL 2.");
  device_needs(is_2_x || (of_device<cl_bitfield>(CL_DEVICE_DEVICE_ENQUEUE_CAPABILITIES) &
                          CL_DEVICE_QUEUE_REPLACEABLE_DEFAULT) != 0,
               "replaceable default queue");
  const auto first = cl::DeviceCommandQueue::makeDefault();
  const cl::DeviceCommandQueue second(context(), device());

  const auto returned = cl::DeviceCommandQueue::updateDefault(context(), device(), second);

  expect_same("the returned queue", returned(), second());
  expect_same("the default", asked<cl_command_queue>(clGetCommandQueueInfo, queue()(), CL_QUEUE_DEVICE_DEFAULT),
              second());
}

CHECK(NoDefaultDeviceQueueIsAnEmptyObject) {
  expect_same("the default", cl::DeviceCommandQueue::getDefault(cl::CommandQueue(cl::Context(device())))(), nullptr);
}

CHECK(HostQueueRefusesToBeOnTheDevice) {
  need_device_queues(1);

  expect_code("the code in the default context", CL_INVALID_QUEUE_PROPERTIES,
              [] { const cl::CommandQueue made(on_device); });
  expect_code("the code in a given context", CL_INVALID_QUEUE_PROPERTIES,
              [] { const cl::CommandQueue made(context(), on_device); });
}

}  // namespace checks
