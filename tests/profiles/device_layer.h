/* A layer that changes what the devices below it say. Its includer defines how. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

static cl_icd_dispatch below, table;

static void change_answer(cl_device_info name, void* value);

static cl_int device_info(cl_device_id device, cl_device_info name, size_t size, void* value, size_t* size_ret) {
  const cl_int status = below.clGetDeviceInfo(device, name, size, value, size_ret);
  if (status == CL_SUCCESS && value != NULL) change_answer(name, value);
  return status;
}

cl_int clGetLayerInfo(cl_layer_info name, size_t size, void* value, size_t* size_ret) {
  if (name != CL_LAYER_API_VERSION || size < sizeof(cl_layer_api_version)) return CL_INVALID_VALUE;
  *(cl_layer_api_version*)value = CL_LAYER_API_VERSION_100;
  if (size_ret != NULL) *size_ret = sizeof(cl_layer_api_version);
  return CL_SUCCESS;
}

cl_int clInitLayer(cl_uint entries, const cl_icd_dispatch* target, cl_uint* own_entries, const cl_icd_dispatch** own) {
  const cl_uint known = sizeof table / sizeof(void*);
  below = table = *target;
  table.clGetDeviceInfo = device_info;
  *own_entries = entries < known ? entries : known;
  *own = &table;
  return CL_SUCCESS;
}
