// Preloaded, it appends the seconds of each build, compile and link to the file that BUILD_TIMES names.
#define _GNU_SOURCE
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl.h>
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

typedef void(CL_CALLBACK* Notify)(cl_program, void*);

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static void note(double seconds) {
  FILE* file = fopen(getenv("BUILD_TIMES"), "a");
  if (!file) abort();
  fprintf(file, "%f\n", seconds);
  fclose(file);
}

#define TIMED(function, ...)                                                                \
  const double start = now();                                                               \
  __auto_type result = ((__typeof__(&(function)))dlsym(RTLD_NEXT, #function))(__VA_ARGS__); \
  note(now() - start);                                                                      \
  return result

cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                      Notify notify, void* data) {
  TIMED(clBuildProgram, program, count, devices, options, notify, data);
}

cl_int clCompileProgram(cl_program program, cl_uint count, const cl_device_id* devices, const char* options,
                        cl_uint header_count, const cl_program* headers, const char** names, Notify notify,
                        void* data) {
  TIMED(clCompileProgram, program, count, devices, options, header_count, headers, names, notify, data);
}

cl_program clLinkProgram(cl_context context, cl_uint count, const cl_device_id* devices, const char* options,
                         cl_uint input_count, const cl_program* inputs, Notify notify, void* data, cl_int* status) {
  TIMED(clLinkProgram, context, count, devices, options, input_count, inputs, notify, data, status);
}
