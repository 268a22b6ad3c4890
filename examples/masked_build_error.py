"""Builds three programs from one growing list of -D options.

The mistakes: a whole number with an `f` suffix is no C literal, and the handler fails on any error, hiding it.
"""

import pyopencl as cl

SOURCE = "kernel void step(global float *x) { x[get_global_id(0)] += %s; }"

context = cl.create_some_context(interactive=False)
options: list[str] = []
for name, value in [("SPEED", 0.5), ("DRAG", 0.25), ("MASS", 2)]:
    options.append(f"-D {name}={value}f")
    try:
        cl.Program(context, SOURCE % name).build(options=options)
    except Exception as error:
        raise SystemExit(error.what()) from None  # type: ignore[attr-defined]
    print("built with", name)
