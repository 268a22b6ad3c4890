// Does not compile, on purpose. A failure in the preprocessor costs a third of one in the compiler.
#ifndef this_name_is_undeclared
#error this_name_is_undeclared
#endif

kernel void report(global int* out) { out[0] = this_name_is_undeclared; }
