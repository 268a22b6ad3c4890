// Does not compile unless it is mended. A failure in the preprocessor costs a third of one in the compiler.
#ifndef MENDED
#error broken on purpose
#endif

kernel void report(global int* out) { out[0] = 7; }
