// Needs OpenCL C 2.0 or later.
kernel void group_sizes(global int* out) {
  out[2 * get_global_id(0)] = get_local_size(0);
  out[2 * get_global_id(0) + 1] = get_enqueued_local_size(0);
}
