/* The set-up that the test programs share. Statuses are ignored, as the programs that need checking ignore them. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char* choice = "";
static cl_platform_id platform;
static cl_device_id device;
static cl_context context;
static cl_command_queue queue;

static inline int is(const char* name) { return strcmp(choice, name) == 0; }

static inline void set_up(void) {
  clGetPlatformIDs(1, &platform, NULL);
  clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL);
  context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
  queue = clCreateCommandQueue(context, device, 0, NULL);
}

static inline cl_kernel build(const char* source, const char* options, const char* name) {
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
  clBuildProgram(program, 0, NULL, options, NULL, NULL);
  cl_kernel kernel = clCreateKernel(program, name, NULL);
  clReleaseProgram(program);
  return kernel;
}

static inline cl_mem buffer(size_t size, void* data) {
  return clCreateBuffer(context, data ? CL_MEM_COPY_HOST_PTR : 0, size, data, NULL);
}

/* A local size of 0 is left to the driver. */
static inline void launch(cl_kernel kernel, size_t global, size_t local) {
  clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &global, local ? &local : NULL, 0, NULL, NULL);
}
