#include "../fault.hpp"

FAULT(build_status_off_by_one, "Has the constants of a failed and an absent build off by one") {
  AFTER(clGetProgramBuildInfo, [](auto status, auto, auto, auto name, auto, auto answer, auto) {
    if (status != CL_SUCCESS || name != CL_PROGRAM_BUILD_STATUS || answer == nullptr) return;
    if (auto& value = *static_cast<cl_build_status*>(answer); value != CL_BUILD_SUCCESS) --value;
  });
}

FAULT(wrong_size_for_binaries, "Passes the size of one pointer when it asks for a program's binaries") {
  ALTER(clGetProgramInfo, [](auto, auto name, auto& size, auto answer, auto) {
    if (name == CL_PROGRAM_BINARIES && answer != nullptr) size = sizeof(void*);
  });
}

FAULT(memory_size_read_as_32_bits, "Keeps only 32 bits of the device's global memory size") {
  AFTER(clGetDeviceInfo, [](auto, auto, auto name, auto, auto answer, auto) {
    if (name == CL_DEVICE_GLOBAL_MEM_SIZE && answer != nullptr) *static_cast<cl_ulong*>(answer) &= CL_UINT_MAX;
  });
}

FAULT(neighbouring_query_asked, "Asks for the 3D image's width where its height is wanted") {
  ALTER(clGetDeviceInfo, [](auto, auto& name, auto...) {
    if (name == CL_DEVICE_IMAGE3D_MAX_HEIGHT) name = CL_DEVICE_IMAGE3D_MAX_WIDTH;
  });
}

FAULT(map_count_cached, "Remembers a buffer's map count from the first time that it was asked") {
  static std::map<cl_mem, cl_uint> counts;
  ALTER(clReleaseMemObject, [](auto buffer) { counts.erase(buffer); });
  AFTER(clGetMemObjectInfo, [](auto status, auto buffer, auto name, auto, auto answer, auto) {
    if (status != CL_SUCCESS || name != CL_MEM_MAP_COUNT || answer == nullptr) return;
    auto& count = *static_cast<cl_uint*>(answer);
    count = counts.try_emplace(buffer, count).first->second;
  });
}

FAULT(argument_info_always_of_the_first, "Ignores the index in a query about a kernel's argument") {
  ALTER(clGetKernelArgInfo, [](auto, auto& index, auto...) { index = 0; });
}

FAULT(device_type_filter_ignored, "Lists all devices, whatever type was asked for") {
  ALTER(clGetDeviceIDs, [](auto, auto& type, auto...) { type = CL_DEVICE_TYPE_ALL; });
}

FAULT(extensions_cut_short, "Reads a device's extensions into a buffer of 256 bytes") {
  AFTER(clGetDeviceInfo, [](auto, auto, auto name, auto size, auto answer, auto) {
    if (name == CL_DEVICE_EXTENSIONS && answer != nullptr && size > 256) static_cast<char*>(answer)[255] = '\0';
  });
}
