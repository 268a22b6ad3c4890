// Links only together with callee.cl.
int answer(void);

kernel void report(global int* out) { out[0] = answer(); }
