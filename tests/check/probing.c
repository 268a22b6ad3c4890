/* Asks in ways that may or may not explain a later failure. */
#include "common.h"

static void want_a_gpu(void) {
  for (int i = 0; i < 2; ++i) clCreateContextFromType(NULL, CL_DEVICE_TYPE_GPU, NULL, NULL, NULL);
}

int main(int count, char** words) {
  choice = words[count - 1];
  if (is("falls_back")) want_a_gpu();
  set_up();
  if (is("gives_up") || is("stumbles")) want_a_gpu();
  if (is("gives_up")) return 1;
  if (is("stumbles")) buffer(0, NULL);

  size_t units = (size_t)1 << 44;
  size_t written;
  if (strstr(choice, "wide")) {
    clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, is("wide_told") ? &written : NULL);
    buffer(is("wide_unused") ? 0 : units, NULL);
  }
  clReleaseCommandQueue(queue);
  return clReleaseContext(context);
}
