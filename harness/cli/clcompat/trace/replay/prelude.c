#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

cl_int status;
int results, wrong_results;

void give_up(const char* why) {
  printf("cannot replay: %s\n", why);
  exit(2);
}

void check(const char* call) {
  if (status == CL_SUCCESS) return;
  printf("%s returned %d, but succeeded in the original\n", call, status);
  exit(2);
}

/* The device of that name, or else the first. */
cl_device_id find_device(const char* wanted) {
  cl_platform_id platforms[32];
  cl_uint platform_count = 0;
  cl_device_id first = NULL;
  clGetPlatformIDs(32, platforms, &platform_count);
  for (cl_uint p = 0; p < platform_count && p < 32; ++p) {
    cl_device_id devices[32];
    cl_uint device_count = 0;
    clGetDeviceIDs(platforms[p], CL_DEVICE_TYPE_ALL, 32, devices, &device_count);
    for (cl_uint d = 0; d < device_count && d < 32; ++d) {
      char name[1024] = "";
      clGetDeviceInfo(devices[d], CL_DEVICE_NAME, sizeof name, name, NULL);
      if (strcmp(name, wanted) == 0) return devices[d];
      if (first == NULL) first = devices[d];
    }
  }
  if (first == NULL) give_up("no OpenCL device");
  printf("no device named \"%s\"; using the first\n", wanted);
  return first;
}

void* zeros(size_t size) {
  void* memory = calloc(size == 0 ? 1 : size, 1);
  if (memory == NULL) give_up("out of memory");
  return memory;
}

/* Bytes that the original sent or received. */
void* data(long offset, size_t size) {
  void* memory = zeros(size);
  FILE* file = fopen("replay.data", "rb");
  if (file == NULL || fseek(file, offset, SEEK_SET) != 0 || fread(memory, 1, size, file) != size) {
    give_up("replay.data is not in the current folder, or too short");
  }
  fclose(file);
  return memory;
}

void compare(const unsigned char* got, long offset, size_t size) {
  unsigned char* original = data(offset, size);
  size_t same = 0;
  while (same < size && got[same] == original[same]) ++same;
  ++results;
  if (same < size) {
    ++wrong_results;
    printf("result %d differs from the original's at byte %zu of %zu\n", results, same, size);
  }
  free(original);
}
