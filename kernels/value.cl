#ifndef VALUE
#define VALUE -1
#endif

kernel void report(global int* out) { out[0] = (int)(VALUE); }
