/* Scales a matrix. Its argument picks one way in which a port might differ from the original. */
#include "common.h"

enum { ROWS = 6, COLUMNS = 10, COUNT = ROWS * COLUMNS };

static const char* source_for_choice(void) {
  if (is("source")) {
    return "kernel void scale(global const float *in, global float *out, int count, float by) {\n"
           "  int i = get_global_id(0);\n"
           "  if (i < count) out[i] = in[i] / by + BIAS;\n"
           "}\n";
  }
  if (is("harmless")) {
    return "// Another layout, and code that the kernel does not use.\n"
           "__kernel void scale(__global const float* in, __global float* out, int count, float by)\n"
           "{ int i = get_global_id(0); if (i < count) out[i] = in[i] * by + BIAS; }\n"
           "constant int added_by_a_wrapper = 0;\n";
  }
  return "kernel void scale(global const float *in, global float *out, int count, float by) {\n"
         "  int i = get_global_id(0);\n"
         "  if (i < count) out[i] = in[i] * by + BIAS;\n"
         "}\n";
}

static cl_mem input(void) {
  float floats[COUNT];
  double doubles[COUNT];
  for (int i = 0; i < COUNT; ++i) {
    doubles[i] = 0.1 * i;
    floats[is("columns") ? i % COLUMNS * ROWS + i / COLUMNS : i] = (float)doubles[i];
  }
  if (is("value")) floats[17] = 99;
  if (is("doubles")) return buffer(sizeof doubles, doubles);
  if (!is("harmless") && !is("short_write")) return buffer(sizeof floats, floats);
  static float zeros[1024];
  cl_mem staging = buffer(sizeof floats, floats);
  cl_mem pooled = is("harmless") ? buffer(sizeof zeros, zeros) : buffer(sizeof floats, NULL);
  clEnqueueCopyBuffer(queue, staging, pooled, 0, 0, is("harmless") ? sizeof floats : COUNT, 0, NULL, NULL);
  return pooled;
}

int main(int word_count, char** words) {
  choice = words[word_count - 1];
  set_up();
  const char* options = is("option") ? "-DBIAS=2" : "-DBIAS=1";
  if (is("harmless")) options = "-I /nowhere -D UNUSED=3 -D BIAS=1 -cl-kernel-arg-info -cl-std=CL1.2";
  cl_kernel kernel = build(source_for_choice(), options, "scale");
  float results[2 * COUNT];
  cl_mem in = input();
  cl_mem out = buffer(is("wide_result") ? sizeof results : COUNT * sizeof(float), NULL);
  const int count = is("count_in_bytes") ? COUNT * sizeof(float) : COUNT;
  const float by = 2;
  const int by_as_int = 2;
  const double by_as_double = 2;
  clSetKernelArg(kernel, 0, sizeof(cl_mem), &in);
  clSetKernelArg(kernel, 1, sizeof(cl_mem), &out);
  clSetKernelArg(kernel, 2, sizeof count, &count);
  if (is("double_argument")) {
    clSetKernelArg(kernel, 3, sizeof by_as_double, &by_as_double);
  } else {
    clSetKernelArg(kernel, 3, sizeof by, is("integer_argument") ? (const void*)&by_as_int : &by);
  }
  if (is("twice")) launch(kernel, COUNT, 0);
  if (is("harmless")) {
    launch(kernel, 64, 16);
    void* mapped = clEnqueueMapBuffer(queue, out, CL_FALSE, CL_MAP_READ, 0, COUNT * sizeof(float), 0, NULL, NULL, NULL);
    clFinish(queue);
    clEnqueueUnmapMemObject(queue, out, mapped, 0, NULL, NULL);
  } else {
    launch(kernel, is("range_in_bytes") ? COUNT * sizeof(float) : COUNT, 0);
    const size_t size = is("wide_result") ? sizeof results : COUNT * sizeof(float);
    clEnqueueReadBuffer(queue, out, CL_TRUE, 0, size, results, 0, NULL, NULL);
  }
  clFinish(queue);
  return 0;
}
