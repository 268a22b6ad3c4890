/* Counts 1000 values into 8 bins. This is the original, and it is right; histogram.py is its port. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
#include <stdlib.h>

enum { VALUES = 1000, BINS = 8 };

static const char* source =
    "kernel void histogram(global const int *values, global int *bins) {\n"
    "  atomic_inc(&bins[values[get_global_id(0)]]);\n"
    "}\n";

static void check(cl_int status) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "OpenCL error %d\n", status);
  exit(1);
}

int main(void) {
  cl_int values[VALUES];
  cl_int bins[BINS] = {0};
  for (int i = 0; i < VALUES; ++i) values[i] = i % BINS;

  cl_platform_id platform;
  cl_device_id device;
  cl_int status;
  check(clGetPlatformIDs(1, &platform, NULL));
  check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
  cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);
  check(status);
  cl_command_queue queue = clCreateCommandQueue(context, device, 0, &status);
  check(status);
  cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
  check(clBuildProgram(program, 0, NULL, NULL, NULL, NULL));
  cl_kernel kernel = clCreateKernel(program, "histogram", &status);
  check(status);

  cl_mem values_buffer = clCreateBuffer(context, CL_MEM_READ_ONLY, sizeof values, NULL, &status);
  check(clEnqueueWriteBuffer(queue, values_buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
  cl_mem bins_buffer = clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR, sizeof bins, bins, &status);
  check(status);
  check(clSetKernelArg(kernel, 0, sizeof(cl_mem), &values_buffer));
  check(clSetKernelArg(kernel, 1, sizeof(cl_mem), &bins_buffer));
  const size_t work_items = VALUES;
  check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &work_items, NULL, 0, NULL, NULL));
  check(clEnqueueReadBuffer(queue, bins_buffer, CL_TRUE, 0, sizeof bins, bins, 0, NULL, NULL));
  for (int i = 0; i < BINS; ++i) printf("%d%c", bins[i], i + 1 < BINS ? ' ' : '\n');

  clReleaseMemObject(bins_buffer);
  clReleaseMemObject(values_buffer);
  clReleaseKernel(kernel);
  clReleaseProgram(program);
  clReleaseCommandQueue(queue);
  clReleaseContext(context);
  return 0;
}
