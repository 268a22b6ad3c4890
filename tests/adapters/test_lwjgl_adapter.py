"""What the cases cannot see of the LWJGL adapter."""

import pytest

from clcompat import configuration
from clcompat.adapter import Adapter
from clcompat.devices import discovery
from clcompat.wrappers import building, catalog

PLATFORM, DEVICE, CONTEXT, EVENT, BUFFER = range(1, 6)


def test_all_callbacks_of_a_kind_share_one_native_stub():
    configured = configuration.load(configuration.Sources())
    wrapper, pocl = catalog.load(configured)["lwjgl"], discovery.choose(configured, ["pocl"])[0][0]
    if reason := wrapper.why_missing():
        pytest.skip(reason)
    building.prepare(wrapper)

    with Adapter(wrapper.command, pocl.environment(), wrapper.environment) as adapter:

        def stubs(op, tags, **arguments):
            for tag in tags:
                adapter.call(op, tag=tag, **arguments)
                yield from (call["args"]["pfn_notify"] for call in adapter.seen["calls"])

        adapter.call("open_platform", id=PLATFORM, index=0)
        adapter.call("open_device", id=DEVICE, platform=PLATFORM, index=0)
        adapter.call("create_context", id=CONTEXT, platform=PLATFORM, devices=[DEVICE])
        adapter.call("create_user_event", id=EVENT, context=CONTEXT)
        adapter.call("create_buffer", id=BUFFER, context=CONTEXT, flags=1, size=4)
        first, second = stubs("on_event", [1, 2], event=EVENT, status=0)
        third, fourth = stubs("on_destruction", [3, 4], buffer=BUFFER)

    assert first == second != third == fourth
