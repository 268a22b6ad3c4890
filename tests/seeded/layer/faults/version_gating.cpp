#include "../fault.hpp"

FAULT(queue_2_0_call_on_1_2, "Makes every queue with the OpenCL 2.0 call") {
  wrapper.clCreateCommandQueue = [](auto context, auto device, auto bits, auto status) {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, bits, 0};
    return driver.clCreateCommandQueueWithProperties(context, device, properties, status);
  };
}

FAULT(call_chosen_by_header, "Makes 2D images with the 1.2 call, because its header has it") {
  wrapper.clCreateImage2D = [](auto context, auto flags, auto format, auto width, auto height, auto pitch,
                               auto... rest) {
    cl_image_desc description{};
    description.image_type = CL_MEM_OBJECT_IMAGE2D;
    description.image_width = width;
    description.image_height = height;
    description.image_row_pitch = pitch;
    return driver.clCreateImage(context, flags, format, &description, rest...);
  };
}

FAULT(hidden_fill_in_new_buffer, "Zeroes a new buffer with the 1.2 fill, on any version") {
  AFTER(clCreateBuffer, [](cl_mem buffer, auto context, auto, auto size, auto host, auto) {
    if (buffer == nullptr || host != nullptr) return;
    auto* const queue = driver.clCreateCommandQueue(context, first_device_of(context), 0, nullptr);
    const char zero = 0;
    driver.clEnqueueFillBuffer(queue, buffer, &zero, 1, 0, size, 0, nullptr, nullptr);
    driver.clFinish(queue);
    driver.clReleaseCommandQueue(queue);
  });
}

FAULT(device_retained_before_1_2, "Retains a queue's device for a moment, which OpenCL 1.1 cannot do") {
  ALTER(clCreateCommandQueue, [](auto, auto device, auto...) {
    if (driver.clRetainDevice(device) == CL_SUCCESS) driver.clReleaseDevice(device);
  });
}

FAULT(sampler_2_0_call_on_1_2, "Makes every sampler with the OpenCL 2.0 call") {
  wrapper.clCreateSampler = [](auto context, auto normalized, auto addressing, auto filter, auto status) {
    const cl_sampler_properties properties[] = {CL_SAMPLER_NORMALIZED_COORDS,
                                                normalized,
                                                CL_SAMPLER_ADDRESSING_MODE,
                                                addressing,
                                                CL_SAMPLER_FILTER_MODE,
                                                filter,
                                                0};
    return driver.clCreateSamplerWithProperties(context, properties, status);
  };
}

FAULT(argument_info_asked_before_1_2,
      "Asks for an argument's address space before it sets local memory, on any version") {
  ALTER(clSetKernelArg, [](auto kernel, auto index, auto, auto value) {
    if (value == nullptr) ask<cl_uint>(driver.clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
  });
}

FAULT(old_barrier_forgets_wait_list, "Ignores the wait list of a marker or barrier before OpenCL 1.2") {
  wrapper.clEnqueueWaitForEvents = [](auto...) { return CL_SUCCESS; };
}

FAULT(old_image_call_forgets_pitch, "Drops an image's row pitch before OpenCL 1.2") {
  ALTER(clCreateImage2D, [](auto, auto, auto, auto, auto, auto& pitch, auto...) { pitch = 0; });
}

FAULT(old_queue_call_forgets_properties, "Drops a queue's properties before OpenCL 2.0") {
  ALTER(clCreateCommandQueue, [](auto, auto, auto& properties, auto) { properties = 0; });
}
