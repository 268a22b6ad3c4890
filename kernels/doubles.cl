#pragma OPENCL EXTENSION cl_khr_fp64 : enable

kernel void echo_double(global double* out, double value) { out[0] = value; }

kernel void divide(global const double* a, global const double* b, global double* out) {
  const size_t index = get_global_id(0);
  out[index] = a[index] / b[index];
}
