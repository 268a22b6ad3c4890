"""Adds two vectors and prints zeros. The mistake is the reader's: that is the error, not the sum."""

import numpy as np
import pyopencl as cl

SOURCE = """
kernel void add(global const float *a, global const float *b, global float *sum) {
  size_t i = get_global_id(0);
  sum[i] = a[i] + b[i];
}
"""

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)

a, b = np.random.default_rng(1).random((2, 50_000), dtype=np.float32)
inputs = [cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=each) for each in (a, b)]
output = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, a.nbytes)
cl.Program(context, SOURCE).build().add(queue, a.shape, None, *inputs, output)

total = np.empty_like(a)
cl.enqueue_copy(queue, total, output)
print(total - (a + b))
