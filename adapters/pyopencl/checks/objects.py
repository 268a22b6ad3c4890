"""Contexts, queues, events, kernels and constants, beyond what the common cases ask of them."""

import ctypes
import io
import threading
from typing import Any

import numpy as np
import pyopencl as cl
from kit import Lacking, context, device, expect, expect_array, expect_refusal, expect_sent, expect_that, place, queue
from samples import SCALE, buffer_of, expect_pending, expect_scaling, gate, read, scale_kernel

PATIENCE = 20


def _replay(kernel: Any, factor: object) -> Any:
    """Runs the script that capture_call writes, on this device, and gives its first argument afterwards."""
    script = io.StringIO()
    kernel.capture_call(script, queue(), (4,), None, buffer_of(np.arange(4, dtype=np.int32)), factor)
    text = script.getvalue().replace("cl.create_some_context()", "shared")
    names: dict[str, Any] = {"__name__": "captured", "shared": context()}
    exec(text.replace("queue.finish()", "queue.finish(); return arg0"), names)
    return read(names["main"](), 4).tolist()


def object_comes_from_a_pointer(name: str) -> None:
    makers: dict[str, Any] = {
        "Platform": lambda: device().platform,
        "Device": device,
        "Context": context,
        "CommandQueue": queue,
        "Event": lambda: cl.enqueue_marker(queue()),
        "MemoryObject": lambda: buffer_of(np.zeros(4)),
        "Program": lambda: scale_kernel().program,
        "Kernel": scale_kernel,
    }
    original = makers[name]()

    twin = getattr(cl, name).from_int_ptr(original.int_ptr)

    expect("the same pointer", twin.int_ptr == original.int_ptr, True)
    expect("equal, with equal hashes", twin == original and hash(twin) == hash(original), True)


def some_context_follows_its_answers() -> None:
    several = len(device().platform.get_devices()) > 1
    answers = [str(place["platform"]), *[str(place["device"])] * several]

    made = cl.create_some_context(interactive=False, answers=answers)

    expect("it has the device", made.devices == [device()], True)
    expect("the answers that are left", len(answers), 1 + several)
    expect_refusal("an unknown platform", (RuntimeError, cl.Error), lambda: cl.create_some_context(False, ["no such"]))


def queue_finishes_at_the_end_of_its_block() -> None:
    with cl.CommandQueue(context()) as scoped:
        expect_sent("clFinish", "command_queue", scoped.int_ptr)  # The status alone may be right by luck.
        event = scale_kernel()(scoped, (4,), None, buffer_of(np.zeros(4, np.int32)), np.int32(1))

    expect("the kernel's status", event.command_execution_status, cl.command_execution_status.COMPLETE)


def profile_has_the_times() -> None:
    timed = cl.CommandQueue(context(), properties=cl.command_queue_properties.PROFILING_ENABLE)
    event = cl.enqueue_copy(timed, np.zeros(4), buffer_of(np.zeros(4)))

    for name in ("queued", "submit", "start", "end"):
        asked = event.get_profiling_info(getattr(cl.profiling_info, name.upper()))
        expect(f"{name} is the query's", getattr(event.profile, name) == asked, True)


def callback_gets_the_status() -> None:
    statuses, called = [], threading.Event()

    def note(status: int) -> None:
        statuses.append(status)
        called.set()

    with gate() as closed:
        event = cl.enqueue_copy(queue(), buffer_of(np.zeros(4)), buffer_of(np.zeros(4)), wait_for=[closed])
        event.set_callback(cl.command_execution_status.COMPLETE, note)
        expect("the calls before the end", list(statuses), [])
    called.wait(PATIENCE)

    expect("the calls", statuses, [cl.command_execution_status.COMPLETE])


def marker_and_barrier_wait() -> None:
    with gate() as closed:
        events = [enqueue(queue(), wait_for=[closed]) for enqueue in (cl.enqueue_marker, cl.enqueue_barrier)]
        for event in events:
            expect_pending("the command", event)
    cl.wait_for_events(events)


def sub_device_knows_its_parent() -> None:
    parts = device().create_sub_devices([cl.device_partition_property.EQUALLY, 1])

    expect("the compute units of a part", parts[0].max_compute_units, 1)
    expect("its parent is the device", parts[0].parent_device == device(), True)


def pipe_has_its_sizes() -> None:
    pipe = cl.Pipe(context(), cl.mem_flags.READ_WRITE, 8, 16, ())

    expect("the packet size", pipe.get_pipe_info(cl.pipe_info.PACKET_SIZE), 8)
    expect("the most packets", pipe.max_packets, 16)


def timers_advance() -> None:
    (_, earlier), later = device().device_and_host_timer(), device().host_timer()

    expect_that("the host's timer", 0 < earlier <= later, "a later time")


def kernel_takes_declared_scalars_and_group_counts() -> None:
    kernel, data = scale_kernel(), buffer_of(np.ones(8, np.int32))
    kernel.set_scalar_arg_dtypes([None, np.int32])

    kernel(queue(), (3,), (1,), data, -5, g_times_l=True, global_offset=(2,))

    expect_array("the data", read(data, 8), np.array([1, 1, -5, -5, -5, 1, 1, 1], np.int32))


def empty_range_is_allowed_on_request() -> None:
    kernel, data = scale_kernel(), buffer_of(np.ones(1, np.int32))
    kernel.set_args(data, np.int32(0))

    cl.enqueue_nd_range_kernel(queue(), kernel, (0,), None, allow_empty_ndrange=True).wait()

    expect("the data", read(data, 1).tolist(), [1])


def local_memory_has_its_size() -> None:
    kernel = cl.Program(context(), "kernel void keep(local int* kept) { kept[0] = 1; }").build().keep

    kernel.set_arg(0, cl.LocalMemory(48))

    expect("the size", cl.LocalMemory(48).size, 48)
    expect_sent("clSetKernelArg", "arg_size", 48)


def captured_call_replays(scalar: str) -> None:
    kernel = cl.Program(context(), SCALE).build().scale
    if scalar == "declared":
        kernel.set_scalar_arg_dtypes([None, np.int32])

    expect("the data", _replay(kernel, 3 if scalar == "declared" else np.int32(3)), [0, 3, 6, 9])


def program_comes_from_its_binary() -> None:
    binaries = cl.Program(context(), SCALE).build(cache_dir=False).binaries

    expect_scaling("the data", cl.Program(context(), [device()], binaries).build().scale)


def constants_have_names() -> None:
    for kind in (each for each in vars(cl).values() if isinstance(each, type) and hasattr(each, "to_string")):
        values = {name: getattr(kind, name) for name in dir(kind) if name.isupper()}
        # Some values have several names, and a bit field's are joined.
        named = {name: map(values.get, kind.to_string(value).split(" | ")) for name, value in values.items()}
        expect(f"the misnamed of {kind.__name__}", [name for name in values if values[name] not in named[name]], [])
    expect("an unknown value", cl.status_code.to_string(12345, "code %d"), "code 12345")


def flag_has_only_its_own_name() -> None:
    expect("READ_WRITE", cl.mem_flags.to_string(cl.mem_flags.READ_WRITE), "READ_WRITE")
    expect("CPU", cl.device_type.to_string(cl.device_type.CPU), "CPU")


def name_version_keeps_its_fields() -> None:
    if cl.get_cl_header_version() < (3, 0):
        raise Lacking("it was built with headers before OpenCL 3.0")
    version = cl.NameVersion(version=7, name="seven")

    expect("the fields", (version.name, version.version), ("seven", 7))


def topology_keeps_its_fields() -> None:
    topology = cl.DeviceTopologyAmd(bus=1, device=2, function=3)

    expect("the fields", (topology.bus, topology.device, topology.function), (1, 2, 3))


def versions_agree() -> None:
    expect("the version's text", cl.VERSION_TEXT.startswith(".".join(map(str, cl.VERSION))), True)
    expect_that("the headers' version", cl.get_cl_header_version() >= (1, 0), "at least 1.0")


def program_takes_over_a_raw_handle() -> None:
    program = cl.Program(context(), SCALE).build(cache_dir=False)
    holders = program.reference_count
    # A handle that is never freed supplies the reference.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(cl.Program.from_int_ptr(program.int_ptr)))

    cl.Program.from_int_ptr(program.int_ptr, retain=False)

    expect("the references left over", program.reference_count - holders, 0)
