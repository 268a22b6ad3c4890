// Valid OpenCL C 1.0, so that it builds under every profile.
kernel void through_scratch(global int* data, local int* scratch) {
  scratch[0] = data[0];
  data[0] = scratch[0] + 1;
}
