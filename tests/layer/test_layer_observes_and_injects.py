"""The layer as a library, its trace, and its injections."""

import ctypes
import re
import subprocess

import pytest

from clcompat.opencl.objects import imbalances


def test_the_library_needs_no_loader_and_shows_only_its_own_names(home):
    def lines(*words):
        return subprocess.run(
            [*words, home / "libclcompat-layer.so"], capture_output=True, text=True, check=True
        ).stdout

    assert not re.search("OpenCL|fmt", "".join(re.findall("NEEDED.*", lines("readelf", "-d"))))
    assert set(lines("nm", "-D", "--defined-only", "-j").split()) == {
        "clGetLayerInfo",
        "clInitLayer",
        "clInitLayerWithProperties",
        "clcompat_injections_error",
        "clcompat_profile_error",
    }


def test_the_newer_initialiser_hands_back_a_table_of_all_core_functions(home):
    library = ctypes.CDLL(str(home / "libclcompat-layer.so"))
    below, count, table = (ctypes.c_void_p * 149)(), ctypes.c_uint(), ctypes.POINTER(ctypes.c_void_p)()
    assert library.clInitLayerWithProperties(149, None, ctypes.byref(count), ctypes.byref(table), None) == -30
    assert library.clInitLayerWithProperties(149, below, ctypes.byref(count), ctypes.byref(table), None) == 0
    assert sum(slot is not None for slot in table[: count.value]) == 114


def test_calls_are_recorded_with_exactly_the_handles_that_they_made(act):
    result = act("handles")
    made = [(call.name, list(call.made)) for call in result.calls[-4:]]
    assert made == [
        ("clCreateKernelsInProgram", result.output["kernels"]),
        ("clEnqueueMarkerWithWaitList", result.output["event"]),
        ("clEnqueueMarkerWithWaitList", []),
        ("clCreateSubDevices", result.output["parts"]),
    ]
    assert len(result.output["parts"]) == 2
    assert next(call for call in result.calls if "strings" in call.args).args["strings"].startswith("kernel void k(")
    assert not [call for call in result.calls if call.name.endswith("Info")]


@pytest.mark.parametrize("profile", [None, "opencl-1.2"])
def test_functions_obtained_by_address_are_seen(act, profile):
    result = act("command_buffer", profile=profile)
    seen = [call for call in result.calls if call.name.endswith("KHR")]

    assert result.output["statuses"] == [0] * 5
    assert [call.name for call in seen] == [
        f"cl{verb}CommandBufferKHR" for verb in ("Create", "Finalize", "Enqueue", "Release")
    ]
    assert [handle for call in seen for handle in call.made] == result.output["made"]
    assert [fault for fault in imbalances(result.calls) if "KHR" in fault] == [
        "the result of clEnqueueCommandBufferKHR is never released"
    ]


def test_a_function_obtained_by_address_can_be_made_to_fail(act):
    result = act("command_buffer", inject=[{"call": "clEnqueueCommandBufferKHR", "status": -6}])

    assert (result.output["statuses"], result.output["made"][1]) == ([0, 0, -6, 0, 0], 0)


def test_injections_hit_only_their_calls_and_leave_outputs_alone(act):
    result = act(
        "injected",
        inject=[
            {"call": "clFlush", "skip": 1, "times": 2, "status": "CL_OUT_OF_RESOURCES"},
            {"call": "clEnqueueMarkerWithWaitList", "status": -6},
            {"call": "clReleaseMemObject", "status": -38},
            {"call": "clCreateUserEvent", "action": "fail_with_object", "status": -5},
            {"call": "clGetDeviceInfo", "query": "CL_DEVICE_NAME", "action": "answer", "answer": b"odd\0".hex()},
            {"call": "clCreateBuffer", "action": "stall", "delay_ms": 1},
        ],
    )
    event = next(call for call in result.calls if call.name == "clCreateUserEvent")
    assert event.injected
    assert result.output == {
        "flushes": [0, -5, -5, 0],
        "marker": [-6, 77],
        "release": -38,
        "references lost": 0,
        "event": [event.made[0], -5],
        "name": "odd",
        "name in 2 bytes": -30,
        "profile": "FULL_PROFILE",
    }


def test_injections_change_with_their_generation(act):
    assert act("changing_injections", inject=[{"call": "clFlush", "status": -5}]).output == [-5, -5, -6]


def test_the_trace_shows_the_call_in_which_a_process_died(act):
    result = act("injected", inject=[{"call": "clFlush", "action": "die", "signal": 9}])
    assert result.returncode == -9
    assert (result.calls[-1].name, result.calls[-1].returned) == ("clFlush", False)


@pytest.mark.parametrize(
    ("order", "expected"),
    [
        ({"call": "clFlsh"}, '"call" is "clFlsh", which is not a core OpenCL function'),
        ({"call": "clFlush", "stats": -5}, '"stats" is an unknown key'),
        ({"call": "clFlush", "action": "explode"}, '"action" must be one of "fail"'),
        ({"call": "clFlush"}, '"status" is missing'),
        ({"call": "clFlush", "status": "CL_OOPS"}, '"status" is "CL_OOPS", which OpenCL does not define'),
        ({"call": "clFlush", "status": -5, "skip": "2"}, '"skip" must be a whole number from 0'),
        ("clFlush", "must be an object"),
    ],
)
def test_wrong_injections_stop_the_program(act, order, expected):
    result = act("identity", inject=[{"call": "clFinish", "status": -5}, order])
    assert result.returncode == 2
    assert f"injections.json: inject[1]: {expected}" in result.stderr
