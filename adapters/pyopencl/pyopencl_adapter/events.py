"""Events, markers and callbacks."""

from typing import Any

import pyopencl as cl

from .operations import Operations, Request, Unsupported, call

operations = Operations()


@operations.add("create_user_event")
def create_user_event(request: Request) -> None:
    request.keep(call(cl.UserEvent, request.object("context")))


@operations.add("set_event_status")
def set_event_status(request: Request) -> None:
    event = request.object("event")
    if not isinstance(event, cl.UserEvent):
        raise Unsupported("only a UserEvent has set_status")
    call(event.set_status, request["status"])


@operations.add("wait")
def wait(request: Request) -> None:
    call(cl.wait_for_events, request.objects("events"))


@operations.add("wait", "each")
def wait_for_each(request: Request) -> None:
    for event in request.objects("events") or []:
        call(event.wait)


@operations.add("marker")
def marker(request: Request) -> None:
    request.enqueue(cl.enqueue_marker)


@operations.add("barrier")
def barrier(request: Request) -> None:
    request.enqueue(cl.enqueue_barrier)


@operations.add("on_event")
def on_event(request: Request) -> None:
    callbacks, tag = request.session.callbacks, request["tag"]

    def record(status: int) -> None:
        callbacks.append({"tag": tag, "status": status})

    call(request.object("event").set_callback, request["status"], record)


@operations.add("take_callbacks")
def take_callbacks(request: Request) -> list[dict[str, Any]]:
    callbacks = request.session.callbacks
    return [callbacks.popleft() for _ in range(len(callbacks))]
