#include "../fault.hpp"

namespace {

// Fails at the first byte of a character that no second byte follows.
void decode(cl_int& status, const void* answer, std::size_t size) {
  if (status != CL_SUCCESS || answer == nullptr) return;
  const auto* text = static_cast<const unsigned char*>(answer);
  const auto broken = [](auto first, auto second) { return first >= 0xC0 && (second & 0xC0) != 0x80; };
  if (std::adjacent_find(text, text + size, broken) != text + size) status = CL_INVALID_VALUE;
}

}  // namespace

FAULT(size_query_unchecked, "Ignores the status of the call that asks for the size of a program's answer") {
  AFTER(clGetProgramInfo, [](cl_int& status, auto, auto, auto, auto answer, auto) {
    if (answer == nullptr) status = CL_SUCCESS;
  });
}

FAULT(text_must_be_utf8, "Fails on a device's name or a build log that is not UTF-8, such as Latin-1") {
  AFTER(clGetDeviceInfo, [](cl_int& status, auto, auto name, auto size, auto answer, auto) {
    if (name == CL_DEVICE_NAME || name == CL_DEVICE_VENDOR) decode(status, answer, size);
  });
  AFTER(clGetProgramBuildInfo, [](cl_int& status, auto, auto, auto name, auto size, auto answer, auto) {
    if (name == CL_PROGRAM_BUILD_LOG) decode(status, answer, size);
  });
}

FAULT(flush_status_dropped, "Ignores the status of clFlush") { AFTER(clFlush, ignore_status); }

FAULT(unmap_status_dropped, "Ignores the status of an unmap") { AFTER(clEnqueueUnmapMemObject, ignore_status); }

FAULT(retain_status_dropped, "Ignores a failed retain, and releases the object all the same") {
  AFTER(clRetainMemObject, ignore_status);
}

FAULT(vendor_code_replaced, "Turns a code that it does not know into CL_INVALID_VALUE") {
  AFTER(clCreateBuffer, [](auto, auto, auto, auto, auto, auto status) {
    if (status != nullptr && *status < CL_MAX_SIZE_RESTRICTION_EXCEEDED) *status = CL_INVALID_VALUE;
  });
  AFTER(clFinish, [](cl_int& status, auto) {
    if (status < CL_MAX_SIZE_RESTRICTION_EXCEEDED) status = CL_INVALID_VALUE;
  });
}

FAULT(every_build_error_is_a_build_failure, "Reports any error of a build as CL_BUILD_PROGRAM_FAILURE") {
  AFTER(clBuildProgram, [](cl_int& status, auto...) {
    if (status != CL_SUCCESS) status = CL_BUILD_PROGRAM_FAILURE;
  });
}

FAULT(build_log_cut_short, "Reads a build log into a buffer of 1024 bytes") {
  AFTER(clGetProgramBuildInfo, [](auto, auto, auto, auto name, auto size, auto answer, auto) {
    if (name == CL_PROGRAM_BUILD_LOG && answer != nullptr && size > 1024) static_cast<char*>(answer)[1023] = '\0';
  });
}

FAULT(error_sticks, "Keeps the status of a failed launch, and reports it again at the next finish") {
  static cl_int last = CL_SUCCESS;
  AFTER(clEnqueueNDRangeKernel, [](cl_int status, auto...) {
    if (status != CL_SUCCESS) last = status;
  });
  AFTER(clFinish, [](cl_int& status, auto) {
    if (status == CL_SUCCESS) std::swap(status, last);
  });
}

FAULT(abort_when_out_of_memory, "Aborts when a kernel cannot be made for lack of memory") {
  AFTER(clCreateKernel, [](auto, auto, auto, auto status) {
    if (status != nullptr && (*status == CL_OUT_OF_HOST_MEMORY || *status == CL_OUT_OF_RESOURCES)) std::abort();
  });
}
