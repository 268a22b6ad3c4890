"""Platforms, devices, contexts and queues."""

from typing import Any

import pyopencl as cl

from .operations import Operations, Request, call

operations = Operations()


def names(listed: list[Any]) -> list[str]:
    return [call(getattr, each, "name") for each in listed]


def platform_property(request: Request) -> list[tuple[Any, Any]]:
    return [(cl.context_properties.PLATFORM, request.object("platform"))]


@operations.add("list_platforms")
def list_platforms(request: Request) -> list[str]:
    return names(call(cl.get_platforms))


@operations.add("open_platform")
def open_platform(request: Request) -> None:
    request.keep(call(cl.get_platforms)[request["index"]])


@operations.add("list_devices")
def list_devices(request: Request) -> list[str]:
    return names(call(request.object("platform").get_devices, request["type"]))


@operations.add("open_device")
def open_device(request: Request) -> None:
    request.keep(call(request.object("platform").get_devices)[request["index"]])


@operations.add("create_sub_devices")
def create_sub_devices(request: Request) -> int:
    parts = call(request.object("device").create_sub_devices, [cl.device_partition_property.EQUALLY, request["units"]])
    if parts:
        request.keep(parts[0])
    return len(parts)


@operations.add("create_context")
def create_context(request: Request) -> None:
    request.keep(call(cl.Context, request.objects("devices"), platform_property(request)))


@operations.add("create_context", "from_type")
def create_context_from_type(request: Request) -> None:
    request.keep(call(cl.Context, dev_type=request["type"], properties=platform_property(request)))


@operations.add("create_queue", "default", "default_device")
def create_queue(request: Request) -> None:
    device = request.object("device") if request["form"] == "default" else None
    request.keep(call(cl.CommandQueue, request.object("context"), device, request["properties"]))


@operations.add("flush")
def flush(request: Request) -> None:
    call(request.object("queue").flush)


@operations.add("finish")
def finish(request: Request) -> None:
    call(request.object("queue").finish)
    request.session.transfers.pop(request["queue"], None)


@operations.add("host_timer")
def host_timer(request: Request) -> Any:
    return call(request.object("device").host_timer)


@operations.add("unload_compiler")
def unload_compiler(request: Request) -> None:
    call(cl.unload_platform_compiler, request.object("platform"))
