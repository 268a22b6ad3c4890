#include "../fault.hpp"

FAULT(null_buffer_refused, "Refuses the null buffer as an argument") {
  wrapper.clSetKernelArg = [](auto kernel, auto index, auto size, auto value) {
    const bool all_zero = value != nullptr && size == sizeof(void*) && *static_cast<void* const*>(value) == nullptr;
    if (all_zero) return CL_INVALID_MEM_OBJECT;
    return driver.clSetKernelArg(kernel, index, size, value);
  };
}

FAULT(argument_cache_compares_one_byte, "Skips a 4-byte argument whose first byte is as it was last time") {
  static std::map<std::pair<cl_kernel, cl_uint>, char> last;
  AFTER(clCreateKernel, [](auto...) { last.clear(); });
  wrapper.clSetKernelArg = [](auto kernel, auto index, auto size, auto value) {
    if (size == 4 && value != nullptr) {
      const char first = *static_cast<const char*>(value);
      if (const auto [known, added] = last.try_emplace({kernel, index}, first); !added) {
        if (known->second == first) return CL_SUCCESS;
        known->second = first;
      }
    }
    return driver.clSetKernelArg(kernel, index, size, value);
  };
}

FAULT(local_size_in_elements, "Multiplies a local argument's size in bytes by 4") {
  ALTER(clSetKernelArg, [](auto, auto, auto& size, auto value) {
    if (value == nullptr) size *= 4;
  });
}

FAULT(large_argument_cut_short, "Copies an argument into a buffer of 64 bytes") {
  ALTER(clSetKernelArg, [](auto, auto, auto size, auto& value) {
    if (value == nullptr || size <= 64) return;
    auto& copy = kept(std::vector<char>(size));
    value = std::memcpy(copy.data(), value, 64);
  });
}

FAULT(clone_is_the_same_kernel, "Clones a kernel by retaining it") {
  wrapper.clCloneKernel = [](auto kernel, auto status) {
    auto* const clone = driver.clCloneKernel(kernel, status);
    if (clone == nullptr) return clone;
    driver.clReleaseKernel(clone);
    driver.clRetainKernel(kernel);
    return kernel;
  };
}

FAULT(kernels_shared_by_name, "Gives out one kernel object for each name, so that two handles share arguments") {
  static std::map<cl_kernel, std::pair<cl_program, std::string>> alive;
  ALTER(clReleaseKernel, [](auto kernel) {
    if (ask<cl_uint>(driver.clGetKernelInfo, kernel, CL_KERNEL_REFERENCE_COUNT) == 1) alive.erase(kernel);
  });
  wrapper.clCreateKernel = [](auto program, auto name, auto status) {
    for (const auto& [kernel, key] : alive) {
      if (key.first != program || key.second != name) continue;
      *status = driver.clRetainKernel(kernel);
      return kernel;
    }
    auto* const kernel = driver.clCreateKernel(program, name, status);
    if (kernel != nullptr) alive[kernel] = {program, name};
    return kernel;
  };
}
