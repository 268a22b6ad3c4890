"""PyOpenCL's own reduction, scans and sorts. Their modules take long to import, so that waits until they are used."""

from typing import Any

import numpy as np
import pyopencl as cl

from .operations import Operations, Request, call

operations = Operations()


def on_device(request: Request) -> Any:
    from pyopencl.array import to_device

    return call(to_device, request.object("queue"), np.array(request["numbers"], np.int32))


@operations.add("reduce")
def reduce(request: Request) -> Any:
    from pyopencl import array

    return call(call(array.sum, on_device(request)).get).item()


@operations.add("scan", "default", "exclusive")
def scan(request: Request) -> Any:
    from pyopencl.scan import ExclusiveScanKernel, InclusiveScanKernel

    numbers = on_device(request)
    kind = ExclusiveScanKernel if request["form"] == "exclusive" else InclusiveScanKernel
    call(call(kind, numbers.context, np.int32, "a+b", neutral="0"), numbers)
    return call(numbers.get).tolist()


@operations.add("sort")
def radix_sort(request: Request) -> Any:
    from pyopencl.algorithm import RadixSort

    numbers = on_device(request)
    # Keys are unsigned, and flipping the sign bit keeps the order.
    key = "((uint) numbers[i] ^ 0x80000000u)"
    # For a GPU the scan is unrolled so far that PoCL takes half a minute to optimise it.
    device = numbers.queue.device
    slow = device.type & cl.device_type.GPU and device.platform.name == "Portable Computing Language"
    options = ["-cl-opt-disable"] if slow else []
    (ordered,), _ = call(call(RadixSort, numbers.context, "int *numbers", key, ["numbers"], options=options), numbers)
    return call(ordered.get).tolist()


@operations.add("sort", "bitonic")
def bitonic_sort(request: Request) -> Any:
    from pyopencl.bitonic_sort import BitonicSort

    numbers = on_device(request)
    ordered, _ = call(call(BitonicSort, numbers.context), numbers)
    return call(ordered.get).tolist()
