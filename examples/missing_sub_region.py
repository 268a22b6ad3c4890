"""Takes the second half of a buffer. The mistake: it assumes sub-buffers, which OpenCL 1.0 does not have."""

import numpy as np
import pyopencl as cl

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)

numbers = np.arange(2048, dtype=np.int32)
whole = cl.Buffer(context, cl.mem_flags.READ_WRITE | cl.mem_flags.COPY_HOST_PTR, hostbuf=numbers)
second_half = whole.get_sub_region(numbers.nbytes // 2, numbers.nbytes // 2)

result = np.empty(1024, np.int32)
cl.enqueue_copy(queue, result, second_half)
print(result[:4])
