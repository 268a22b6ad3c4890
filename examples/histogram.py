"""The port of histogram.c. The mistake: NumPy's `int` has 64 bits, and the kernel's has 32."""

import numpy as np
import pyopencl as cl

SOURCE = """
__kernel void histogram(__global const int *values, __global int *bins)
{
    atomic_inc(&bins[values[get_global_id(0)]]);
}
"""

values = np.arange(1000, dtype=int) % 8
bins = np.zeros(8, dtype=int)

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
bins_buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=bins)
values_buffer = cl.Buffer(context, cl.mem_flags.READ_ONLY | cl.mem_flags.COPY_HOST_PTR, hostbuf=values)
cl.Program(context, SOURCE).build().histogram(queue, values.shape, None, values_buffer, bins_buffer)
cl.enqueue_copy(queue, bins, bins_buffer)
print(*bins)
