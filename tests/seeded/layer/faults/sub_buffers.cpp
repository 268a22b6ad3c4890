#include "../fault.hpp"

namespace {

cl_buffer_region& region_in(const void*& info) {
  auto& region = kept(*static_cast<const cl_buffer_region*>(info));
  info = &region;
  return region;
}

}  // namespace

FAULT(elements_passed_as_bytes, "Passes a sub-buffer's length in 32-bit elements as its size in bytes") {
  ALTER(clCreateSubBuffer, [](auto, auto, auto, auto& info, auto) {
    auto& size = region_in(info).size;
    if (size % 4 == 0) size /= 4;
  });
}

FAULT(origin_rounded_down, "Rounds a misaligned origin down in silence") {
  ALTER(clCreateSubBuffer, [](auto parent, auto, auto, auto& info, auto) {
    auto* const device = first_device_of(ask<cl_context>(driver.clGetMemObjectInfo, parent, CL_MEM_CONTEXT));
    const auto step = ask<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    auto& origin = region_in(info).origin;
    if (step != 0) origin -= origin % step;
  });
}

FAULT(alignment_bits_taken_for_bytes, "Checks an origin against the alignment in bits") {
  wrapper.clCreateSubBuffer = [](auto parent, auto flags, auto type, auto info, auto status) {
    auto* const device = first_device_of(ask<cl_context>(driver.clGetMemObjectInfo, parent, CL_MEM_CONTEXT));
    const auto bits = ask<cl_uint>(driver.clGetDeviceInfo, device, CL_DEVICE_MEM_BASE_ADDR_ALIGN);
    if (bits != 0 && region_in(info).origin % bits != 0) return refuse<cl_mem>(status, CL_MISALIGNED_SUB_BUFFER_OFFSET);
    return driver.clCreateSubBuffer(parent, flags, type, info, status);
  };
}

FAULT(region_to_the_end_refused, "Refuses a region that ends exactly where its parent does") {
  wrapper.clCreateSubBuffer = [](auto parent, auto flags, auto type, auto info, auto status) {
    const auto region = region_in(info);
    if (region.origin + region.size == size_of(parent)) return refuse<cl_mem>(status, CL_INVALID_VALUE);
    return driver.clCreateSubBuffer(parent, flags, type, info, status);
  };
}

FAULT(region_clipped, "Clips a region that passes its parent's end") {
  ALTER(clCreateSubBuffer, [](auto parent, auto, auto, auto& info, auto) {
    auto& region = region_in(info);
    if (region.origin < size_of(parent)) region.size = std::min(region.size, size_of(parent) - region.origin);
  });
}

FAULT(sub_buffer_flags_default_to_read_write, "Passes READ_WRITE where the flags should be inherited") {
  ALTER(clCreateSubBuffer, [](auto, auto& flags, auto...) {
    if (flags == 0) flags = CL_MEM_READ_WRITE;
  });
}

FAULT(sub_buffer_host_access_dropped, "Knows only the sub-buffer flags of OpenCL 1.1, and drops the others") {
  ALTER(clCreateSubBuffer, [](auto, auto& flags, auto...) {
    flags &= ~cl_mem_flags{CL_MEM_HOST_READ_ONLY | CL_MEM_HOST_WRITE_ONLY | CL_MEM_HOST_NO_ACCESS};
  });
}
