// FUNCTION is an expression in x and y.
kernel void apply(global const float* xs, global const float* ys, global float* out) {
  const size_t index = get_global_id(0);
  const float x = xs[index];
  const float y = ys[index];
  out[index] = FUNCTION;
}
