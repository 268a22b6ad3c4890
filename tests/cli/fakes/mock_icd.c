// A driver that can only be discovered. MOCK_DEVICES lists its devices as TYPE:NAME, with | between them, and
// MOCK_FAULT is crash, exit, hang or no-platform.
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_icd.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { most_devices = 8 };

struct _cl_platform_id {
  const cl_icd_dispatch* dispatch;
};

struct _cl_device_id {
  const cl_icd_dispatch* dispatch;
  cl_device_type type;
  const char* name;
};

static cl_icd_dispatch dispatch;
static struct _cl_platform_id platform = {&dispatch};
static struct _cl_device_id devices[most_devices];
static cl_uint device_count;
static char* device_list;

static int has_fault(const char* name) {
  const char* fault = getenv("MOCK_FAULT");
  return fault && strcmp(fault, name) == 0;
}

static cl_int answer(const void* data, size_t size, void* value, size_t* size_ret) {
  if (value) memcpy(value, data, size);
  if (size_ret) *size_ret = size;
  return CL_SUCCESS;
}

static cl_int platform_info(cl_platform_id id, cl_platform_info name, size_t size, void* value, size_t* size_ret) {
  const char* text = name == CL_PLATFORM_EXTENSIONS ? "cl_khr_icd"
                     : name == CL_PLATFORM_VERSION  ? "OpenCL 1.1 mock"
                                                    : "Mock";
  return answer(text, strlen(text) + 1, value, size_ret);
}

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* size_ret) {
  const char* text = name == CL_DEVICE_NAME      ? device->name
                     : name == CL_DEVICE_VERSION ? "OpenCL 1.1 mock"
                     : name == CL_DRIVER_VERSION ? "v4.5.6-beta"
                                                 : NULL;
  if (name == CL_DEVICE_TYPE) return answer(&device->type, sizeof device->type, value, size_ret);
  return text ? answer(text, strlen(text) + 1, value, size_ret) : CL_INVALID_VALUE;
}

static cl_int device_ids(cl_platform_id id, cl_device_type type, cl_uint room, cl_device_id* ids, cl_uint* count) {
  if (has_fault("crash")) raise(SIGSEGV);
  if (has_fault("exit")) exit(7);
  if (has_fault("hang")) pause();
  for (cl_uint index = 0; ids && index < room && index < device_count; ++index) ids[index] = &devices[index];
  if (count) *count = device_count;
  return device_count ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

static void read_devices(void) {
  const char* list = getenv("MOCK_DEVICES");
  device_list = strdup(list ? list : "");
  for (char* entry = strtok(device_list, "|"); entry && device_count < most_devices; entry = strtok(NULL, "|")) {
    const cl_device_type type = entry[0] == 'g' ? CL_DEVICE_TYPE_GPU : CL_DEVICE_TYPE_CPU;
    devices[device_count++] = (struct _cl_device_id){&dispatch, type, strchr(entry, ':') + 1};
  }
}

static cl_int platform_ids(cl_uint room, cl_platform_id* ids, cl_uint* count) {
  if (has_fault("no-platform")) return CL_PLATFORM_NOT_FOUND_KHR;
  if (!device_list) read_devices();
  dispatch.clGetPlatformInfo = platform_info;
  dispatch.clGetDeviceIDs = device_ids;
  dispatch.clGetDeviceInfo = device_info;
  if (ids && room) ids[0] = &platform;
  if (count) *count = 1;
  return CL_SUCCESS;
}

void* clGetExtensionFunctionAddress(const char* name) {
  if (strcmp(name, "clIcdGetPlatformIDsKHR") == 0) return (void*)platform_ids;
  return strcmp(name, "clGetPlatformInfo") == 0 ? (void*)platform_info : NULL;
}
