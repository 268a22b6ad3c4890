// Writes 1 for each macro that is defined as 1, and 0 for each that is not defined.
kernel void report(global int* out) {
  out[0] = out[1] = out[2] = 0;
#ifdef __FAST_RELAXED_MATH__
  out[0] = __FAST_RELAXED_MATH__;
#endif
#ifdef __ENDIAN_LITTLE__
  out[1] = __ENDIAN_LITTLE__;
#endif
#ifdef __IMAGE_SUPPORT__
  out[2] = __IMAGE_SUPPORT__;
#endif
}
