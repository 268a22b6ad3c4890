/* A layer that makes the devices below it look like real ones of OpenCL 1.2, on their newer platform. */
#include "device_layer.h"

static void change_answer(cl_device_info name, void* value) {
  if (name != CL_DEVICE_VERSION) return;
  char* number = (char*)value + sizeof "OpenCL";
  number[0] = '1';
  number[2] = '2';
}
