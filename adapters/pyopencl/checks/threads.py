"""One context in several threads. Each has its own queue and kernel, as the manual asks."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pyopencl as cl
from kit import context, expect, queue
from samples import SCALE, buffer_of, scale_kernel

THREADS = 3
# Seconds into a call that threads.toml stalls for 0.8.
MIDDLE = (0.1, 0.7)


def _at_once(work: Callable[[int], Any]) -> list[Any]:
    start = threading.Barrier(THREADS)

    def run(index: int) -> Any:
        start.wait()
        return work(index)

    with ThreadPoolExecutor(THREADS) as pool:
        return list(pool.map(run, range(THREADS)))


def _scaled(kernel: Any, factor: int) -> int:
    own, host = cl.CommandQueue(context()), np.ones(1, np.int32)
    data = buffer_of(host)
    kernel(own, (1,), None, data, np.int32(factor))
    cl.enqueue_copy(own, host, data)
    return int(host[0])


def _lets_others_run(call: Callable[[], object]) -> bool:
    ticks, done = [], threading.Event()

    def tick() -> None:
        while not done.wait(0.01):
            ticks.append(time.monotonic())

    with ThreadPoolExecutor(1) as pool:
        pool.submit(tick)
        start = time.monotonic()
        try:
            call()
        finally:
            done.set()
    return any(MIDDLE[0] < moment - start < MIDDLE[1] for moment in ticks)


def threads_share_a_context() -> None:
    kernels = [scale_kernel() for _ in range(THREADS)]

    results = _at_once(lambda index: {_scaled(kernels[index], index) for _ in range(20)})

    expect("each thread's results", results, [{index} for index in range(THREADS)])


def threads_fill_cold_caches_at_once() -> None:
    shared = context()

    kernels = _at_once(lambda _: cl.Program(shared, SCALE).build().scale)

    expect("each kernel's result", [_scaled(kernel, 7) for kernel in kernels], [7] * THREADS)


def blocking_call_lets_other_threads_run() -> None:
    host, event = np.zeros(4, np.int32), cl.enqueue_marker(queue())
    data = buffer_of(host)
    calls = {
        "finish": queue().finish,
        "wait": event.wait,
        "wait_for_events": lambda: cl.wait_for_events([event]),
        "a read": lambda: cl.enqueue_copy(queue(), host, data),
        "a write": lambda: cl.enqueue_copy(queue(), data, host),
        "a map": lambda: cl.enqueue_map_buffer(queue(), data, cl.map_flags.READ, 0, 4, np.int32)[0].base.release(),
        "a build": lambda: cl.Program(context(), SCALE).build(cache_dir=False),
    }

    expect("the calls that stop other threads", [name for name in calls if not _lets_others_run(calls[name])], [])
