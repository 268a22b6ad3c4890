#include "../fault.hpp"

FAULT(retain_never_released, "Retains the program of each new kernel, and never releases it") {
  AFTER(clCreateKernel, [](auto kernel, auto program, auto...) {
    if (kernel != nullptr) driver.clRetainProgram(program);
  });
}

FAULT(object_created_twice, "Creates each sampler twice, and loses the first") {
  ALTER(clCreateSampler, [](auto... arguments) { driver.clCreateSampler(arguments...); });
  ALTER(clCreateSamplerWithProperties, [](auto... arguments) { driver.clCreateSamplerWithProperties(arguments...); });
}

FAULT(internal_event_leaked, "Takes an event for a copy whose caller wants none, and never releases it") {
  ALTER(clEnqueueCopyBuffer, [](auto&... arguments) {
    if (auto& event = from_end<1>(arguments...); event == nullptr) event = &kept<cl_event>(nullptr);
  });
}

FAULT(event_used_after_release, "Asks for an event's status after releasing it") {
  AFTER(clReleaseEvent,
        [](auto, auto event) { ask<cl_int>(driver.clGetEventInfo, event, CL_EVENT_COMMAND_EXECUTION_STATUS); });
}

FAULT(copy_of_queue_not_retained, "Copies a queue's handle without retaining it") {
  wrapper.clRetainCommandQueue = [](auto) { return CL_SUCCESS; };
}

FAULT(sub_device_never_released, "Never releases a sub-device") {
  wrapper.clReleaseDevice = [](auto) { return CL_SUCCESS; };
}

FAULT(leak_when_build_fails, "Keeps a reference to a program whose build failed") {
  AFTER(clBuildProgram, [](auto status, auto program, auto...) {
    if (status != CL_SUCCESS) driver.clRetainProgram(program);
  });
}

FAULT(mapped_buffer_leaked, "Retains a buffer for its mapping, and does not release it at the unmap") {
  AFTER(clEnqueueMapBuffer, [](auto address, auto, auto buffer, auto...) {
    if (address != nullptr) driver.clRetainMemObject(buffer);
  });
}

FAULT(wait_list_events_leaked, "Retains the events of a launch's wait list, and never releases them") {
  ALTER(clEnqueueNDRangeKernel, [](auto... arguments) {
    std::for_each_n(from_end<2>(arguments...), from_end<3>(arguments...), driver.clRetainEvent);
  });
}

FAULT(destructor_callback_runs_at_once, "Runs a buffer's destructor callback when it is registered") {
  wrapper.clSetMemObjectDestructorCallback = [](auto buffer, auto callback, auto data) {
    callback(buffer, data);
    return CL_SUCCESS;
  };
}
