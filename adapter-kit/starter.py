"""A small clcompat adapter to start from. It drives PyOpenCL: put your wrapper's calls in its place.

`clcompat check-adapter FOLDER` checks it, and says which operations to add next.
"""

import json
import os
from collections.abc import Callable
from typing import Any

import pyopencl as cl

Request = dict[str, Any]

# By the ids that the suite chose. Nothing else may keep an object alive, or the wrapper would seem to leak it.
objects: dict[int, Any] = {}


class NotYet(Exception):
    """This adapter cannot express these arguments yet."""


def list_platforms(request: Request) -> list[str]:
    return [platform.name for platform in cl.get_platforms()]


def open_platform(request: Request) -> None:
    objects[request["id"]] = cl.get_platforms()[request["index"]]


def list_devices(request: Request) -> list[str]:
    return [device.name for device in objects[request["platform"]].get_devices(request["type"])]


def open_device(request: Request) -> None:
    objects[request["id"]] = objects[request["platform"]].get_devices()[request["index"]]


def release(request: Request) -> None:
    del objects[request["object"]]


def create_context(request: Request) -> None:
    devices = [objects[device] for device in request["devices"]]
    objects[request["id"]] = cl.Context(devices, [(cl.context_properties.PLATFORM, objects[request["platform"]])])


def create_queue(request: Request) -> None:
    context, device = objects[request["context"]], objects[request["device"]]
    objects[request["id"]] = cl.CommandQueue(context, device, request["properties"])


def finish(request: Request) -> None:
    objects[request["queue"]].finish()


def create_buffer(request: Request) -> None:
    if request["flags"] & cl.mem_flags.USE_HOST_PTR:
        raise NotYet("the adapter has no aligned host memory yet")
    data = bytes.fromhex(request["data"]) if "data" in request else None
    objects[request["id"]] = cl.Buffer(objects[request["context"]], request["flags"], request["size"], data)


def copy(request: Request, target: Any, source: Any, **offset: int) -> None:
    if not request["blocking"] or "wait" in request or "event" in request:
        raise NotYet("the adapter has no events or non-blocking transfers yet")
    cl.enqueue_copy(objects[request["queue"]], target, source, **offset)


def write_buffer(request: Request) -> None:
    copy(request, objects[request["buffer"]], bytes.fromhex(request["data"]), dst_offset=request["offset"])


def read_buffer(request: Request) -> str:
    host = bytearray(request["size"])
    copy(request, host, objects[request["buffer"]], src_offset=request["offset"])
    return host.hex()


OPERATIONS: dict[str, dict[str, Callable[[Request], Any]]] = {
    "list_platforms": {"default": list_platforms},
    "open_platform": {"default": open_platform},
    "list_devices": {"default": list_devices},
    "open_device": {"default": open_device},
    "release": {"default": release},
    "create_context": {"default": create_context},
    "create_queue": {"default": create_queue},
    "finish": {"default": finish},
    "create_buffer": {"default": create_buffer},
    "write_buffer": {"default": write_buffer},
    "read_buffer": {"default": read_buffer},
}

GREETING = {
    "protocol": 1,
    "wrapper": "starter",
    "version": cl.VERSION_TEXT,
    "operations": {name: list(forms) for name, forms in OPERATIONS.items()},
    # What the wrapper itself does not have. While `partial` is true, any other gap counts as this adapter's.
    "lacks": ["compile_header"],
    "partial": True,
}


def answer(request: Request) -> dict[str, Any]:
    try:
        return {"value": OPERATIONS[request["op"]][request["form"]](request)}
    except cl.Error as error:
        # As the wrapper gave it: the suite judges, not the adapter.
        known = {key: getattr(error, key) for key in ("code", "routine") if hasattr(error, key)}
        return {"failure": {"type": type(error).__name__, "message": str(error), **known}}
    except NotYet as reason:
        return {"unsupported": str(reason), "lack": "adapter"}
    except KeyError as unknown:
        return {"error": f"unknown: {unknown}"}


def main() -> None:
    # Drivers print to standard output, so the protocol has pipes of its own.
    with (
        open(os.environ["CLCOMPAT_REQUESTS"], encoding="utf-8") as requests,
        open(os.environ["CLCOMPAT_REPLIES"], "w", encoding="utf-8") as replies,
    ):
        print(json.dumps(GREETING), file=replies, flush=True)
        for line in requests:
            print(json.dumps(answer(json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main()
