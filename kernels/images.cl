kernel void sample(read_only image2d_t image, sampler_t sampler, int x, int y, global uint4* out) {
  out[0] = read_imageui(image, sampler, (int2)(x, y));
}

kernel void paint(write_only image2d_t image) {
  const int2 at = (int2)(get_global_id(0), get_global_id(1));
  write_imageui(image, at, (uint4)(at.x, at.y, 7, 255));
}
