"""Launches ever more work-items. The mistake: it trusts the driver to choose a local size that fits."""

import pyopencl as cl

SOURCE = "kernel void number(global int *ids) { ids[get_global_id(0)] = get_global_id(0); }"

context = cl.create_some_context(interactive=False)
queue = cl.CommandQueue(context)
kernel = cl.Program(context, SOURCE).build().number

for work_items in (256, 512, 1024):
    ids = cl.Buffer(context, cl.mem_flags.WRITE_ONLY, 4 * work_items)
    kernel(queue, (work_items,), None, ids).wait()
    print(work_items, "work-items ran")
