#include "../fault.hpp"

FAULT(local_size_clamped, "Shrinks a local size beyond the device's limit in silence") {
  ALTER(clEnqueueNDRangeKernel, [](auto queue, auto, auto dimensions, auto, auto, auto& local, auto...) {
    const auto limit = ask<std::size_t>(driver.clGetDeviceInfo, device_of(queue), CL_DEVICE_MAX_WORK_GROUP_SIZE);
    if (local != nullptr && dimensions == 1 && local[0] > limit) local = copy_of(&limit, 1);
  });
}

FAULT(global_size_rounded_up, "Rounds a global size up to whole groups") {
  ALTER(clEnqueueNDRangeKernel, [](auto, auto, auto dimensions, auto, auto& global, auto local, auto...) {
    if (global == nullptr || local == nullptr || local[0] == 0) return;
    auto* const rounded = copy_of(global, dimensions);
    rounded[0] = (global[0] + local[0] - 1) / local[0] * local[0];
    global = rounded;
  });
}

FAULT(missing_local_size_becomes_256, "Picks groups of 256 where the caller gave none and they divide the range") {
  ALTER(clEnqueueNDRangeKernel, [](auto, auto, auto dimensions, auto, auto global, auto& local, auto...) {
    static const std::size_t usual = 256;
    if (local == nullptr && global != nullptr && dimensions == 1 && global[0] % usual == 0) local = &usual;
  });
}

FAULT(third_offset_dropped, "Copies only two of a launch's three offsets") {
  ALTER(clEnqueueNDRangeKernel, [](auto, auto, auto dimensions, auto& offset, auto...) {
    if (offset == nullptr || dimensions != 3) return;
    auto* const copied = copy_of(offset, 3);
    copied[2] = 0;
    offset = copied;
  });
}

FAULT(offset_held_in_32_bits, "Holds a launch's offset in 32 bits") {
  ALTER(clEnqueueNDRangeKernel, [](auto, auto, auto dimensions, auto& offset, auto...) {
    if (offset == nullptr || dimensions == 0) return;
    auto* const narrowed = copy_of(offset, dimensions);
    narrowed[0] = static_cast<cl_uint>(offset[0]);
    offset = narrowed;
  });
}

FAULT(trailing_dimension_of_one_dropped, "Leaves out a last dimension whose size is 1") {
  ALTER(clEnqueueNDRangeKernel, [](auto, auto, auto& dimensions, auto, auto global, auto...) {
    if (global != nullptr && dimensions > 1 && global[dimensions - 1] == 1) --dimensions;
  });
}

FAULT(kernel_limit_answered_with_devices, "Answers the kernel's work-group size with the device's") {
  wrapper.clGetKernelWorkGroupInfo = [](auto kernel, auto device, auto name, auto... rest) {
    if (name == CL_KERNEL_WORK_GROUP_SIZE)
      return driver.clGetDeviceInfo(device, CL_DEVICE_MAX_WORK_GROUP_SIZE, rest...);
    return driver.clGetKernelWorkGroupInfo(kernel, device, name, rest...);
  };
}
