// Valid OpenCL C 1.0, so that these build under every profile.

kernel void add_to(global int* data, int amount) { data[get_global_id(0)] += amount; }

// Safe for any range, so a driver that wrongly accepts a launch does no harm.
kernel void touch(global int* out) {
  if (get_global_id(0) == 0 && get_global_id(1) == 0 && get_global_id(2) == 0) out[0] = 1;
}
