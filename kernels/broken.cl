// Does not compile, on purpose.
kernel void report(global int* out) { out[0] = this_name_is_undeclared; }
