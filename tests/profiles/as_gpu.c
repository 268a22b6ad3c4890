/* A layer that makes the devices below it look like real GPUs. */
#include "device_layer.h"

static void change_answer(cl_device_info name, void* value) {
  if (name == CL_DEVICE_TYPE) *(cl_device_type*)value = CL_DEVICE_TYPE_GPU;
}
