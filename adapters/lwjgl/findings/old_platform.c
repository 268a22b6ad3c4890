// A stand-in for libOpenCL.so with one device of OpenCL 1.1. Like an ICD loader, it also has the newer functions.
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <string.h>

static int platform, device;
static int newer_calls;
static cl_int listing_status;
static int options_are_utf8;

int Java_Findings_newerCalls(void) { return newer_calls; }

void Java_Findings_failListing(void) { listing_status = CL_OUT_OF_HOST_MEMORY; }

int Java_Findings_optionsAreUtf8(void) { return options_are_utf8; }

static cl_int answer(int is_version, size_t room, void* target, size_t* size) {
  const char* text = is_version ? "OpenCL 1.1 stand-in" : "";
  if (target != NULL) snprintf(target, room, "%s", text);
  if (size != NULL) *size = strlen(text) + 1;
  return CL_SUCCESS;
}

cl_int clGetPlatformIDs(cl_uint num_entries, cl_platform_id* platforms, cl_uint* num_platforms) {
  if (platforms != NULL) *platforms = (cl_platform_id)&platform;
  if (num_platforms != NULL) *num_platforms = 1;
  return CL_SUCCESS;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries, cl_device_id* devices,
                      cl_uint* num_devices) {
  if (devices != NULL) *devices = (cl_device_id)&device;
  if (num_devices != NULL) *num_devices = 1;
  return listing_status;
}

cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void* param_value, size_t* param_value_size_ret) {
  return answer(param_name == CL_PLATFORM_VERSION, param_value_size, param_value, param_value_size_ret);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size, void* param_value,
                       size_t* param_value_size_ret) {
  return answer(param_name == CL_DEVICE_VERSION, param_value_size, param_value, param_value_size_ret);
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list, const char* options,
                      void(CL_CALLBACK* pfn_notify)(cl_program, void*), void* user_data) {
  options_are_utf8 = strcmp(options, "-I /caf\xC3\xA9") == 0;
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* func_name) { return NULL; }

void* clGetExtensionFunctionAddressForPlatform(cl_platform_id platform, const char* func_name) {
  ++newer_calls;
  return NULL;
}

cl_int clRetainDevice(cl_device_id device) {
  ++newer_calls;
  return CL_SUCCESS;
}
