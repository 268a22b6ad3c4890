"""PyOpenCL's own sorts. Each docstring is what was expected."""

from typing import Any

import numpy as np
import pyopencl as cl
import stand_ins
from pyopencl.algorithm import RadixSort
from pyopencl.array import to_device
from pyopencl.bitonic_sort import BitonicSort


def _limit_groups(queue: Any, device: int, kernel: int) -> None:
    """Reports these limits, and refuses a launch beyond them as a driver would."""

    def launch(real: Any, *arguments: int) -> Any:
        size = stand_ins.WORD.from_address(arguments[5]).value if arguments[5] else 1
        if size <= kernel:
            return real(*arguments)
        print(f"got a work-group of {size} under a limit of {kernel}")
        return cl.status_code.INVALID_WORK_GROUP_SIZE

    # The cache asks for binaries, which take PoCL long to make.
    queue.context.cache_dir = False
    of_device, of_kernel = cl.device_info.MAX_WORK_GROUP_SIZE, cl.kernel_work_group_info.WORK_GROUP_SIZE
    stand_ins.answer(queue, "clGetDeviceInfo", of_device, np.uint64(device).tobytes())
    stand_ins.answer(queue, "clGetKernelWorkGroupInfo", of_kernel, np.uint64(kernel).tobytes())
    stand_ins.replace(queue, "clEnqueueNDRangeKernel", launch)


def _bitonic_sort(queue: Any, count: int) -> Any:
    ordered, _ = BitonicSort(queue.context)(to_device(queue, np.arange(count, 0, -1, np.int32)))
    return ordered.get()


def bitonic_one_number(queue: Any) -> Any:
    """[1]"""
    return _bitonic_sort(queue, 1)


def bitonic_limit_1(queue: Any) -> Any:
    """1 to 16"""
    _limit_groups(queue, device=1, kernel=1)
    return _bitonic_sort(queue, 16)


def bitonic_limit_12(queue: Any) -> Any:
    """1 to 16"""
    _limit_groups(queue, device=12, kernel=12)
    return _bitonic_sort(queue, 16)


def bitonic_kernel_limit(queue: Any) -> Any:
    """1 to 16"""
    _limit_groups(queue, device=256, kernel=8)
    return _bitonic_sort(queue, 16)


def radix_limit_1(queue: Any) -> Any:
    """1 to 16"""
    _limit_groups(queue, device=1, kernel=1)
    sort = RadixSort(queue.context, "int *numbers", "numbers[i]", ["numbers"])
    (ordered,), _ = sort(to_device(queue, np.arange(16, 0, -1, np.int32)))
    return ordered.get()
