"""A program for the layer to watch: `client.py SCENE` makes raw OpenCL calls and prints what came of them as JSON."""

import ctypes as c
import json
import os
import re
import sys
import tomllib
from pathlib import Path

LOADER = c.CDLL("libOpenCL.so.1")
HEADER = Path("/usr/include/CL/cl.h").read_text()
SOURCE = b"kernel void k(global int *sizes, local int *scratch) { sizes[0] = get_local_size(0); }"


class Constants:
    def __getattr__(self, name):
        digits, shift = re.search(rf"#define CL_{name} +\(?(\w+)(?: << (\d+))?", HEADER).groups()
        return int(digits, 0) << int(shift or 0)


CL = Constants()


def call(name, *arguments, returns=c.c_int):
    function = LOADER[name]
    function.restype = returns
    return function(*(c.c_size_t(each) if isinstance(each, int) else each for each in arguments))


def make(name, *arguments):
    """The new object and the status."""
    status = c.c_int(99)
    return call(name, *arguments, c.byref(status), returns=c.c_size_t), status.value


def words(*values):
    return (c.c_size_t * len(values))(*values)


def ask(name, *subject):
    """The answer's bytes, or the status."""
    size = c.c_size_t()
    if status := call(name, *subject, 0, None, c.byref(size)):
        return status
    answer = c.create_string_buffer(size.value)
    return call(name, *subject, size.value, answer, None) or answer.raw


def number(answer):
    return answer if isinstance(answer, int) else int.from_bytes(answer, "little")


def text(answer):
    return answer if isinstance(answer, int) else answer.rstrip(b"\0").decode()


class Scenes:
    def __init__(self):
        found = words(0)
        call("clGetPlatformIDs", 1, found, None)
        self.platform = found[0]
        call("clGetDeviceIDs", self.platform, CL.DEVICE_TYPE_ALL, 1, found, None)
        self.device = found[0]
        self.context, _ = make("clCreateContext", None, 1, found, None, None)
        self.queue, _ = make("clCreateCommandQueue", self.context, self.device, 0)
        self.buffer, _ = make("clCreateBuffer", self.context, 0, 4096, None)

    def _about(self, name):
        return ask("clGetDeviceInfo", self.device, getattr(CL, f"DEVICE_{name}"))

    def _build(self, options):
        self.program, _ = make("clCreateProgramWithSource", self.context, 1, c.byref(c.c_char_p(SOURCE)), None)
        return call("clBuildProgram", self.program, 0, None, options, None, None)

    def _launch(self, global_size, local=None, offset=None, scratch=4):
        """The first local size that the kernel saw, or the status."""
        if not hasattr(self, "kernel"):
            self._build(None)
            self.kernel, _ = make("clCreateKernel", self.program, b"k")
        call("clSetKernelArg", self.kernel, 0, 8, words(self.buffer))
        call("clSetKernelArg", self.kernel, 1, scratch, None)
        sizes = (each and words(*each) for each in (offset, global_size, local))
        if status := call("clEnqueueNDRangeKernel", self.queue, self.kernel, len(global_size), *sizes, 0, None, None):
            return status
        seen = c.c_int()
        call("clEnqueueReadBuffer", self.queue, self.buffer, 1, 0, 4, c.byref(seen), 0, None, None)
        return seen.value

    def identity(self):
        numbers = (
            "TYPE NUMERIC_VERSION MAX_WORK_GROUP_SIZE LOCAL_MEM_SIZE LOCAL_MEM_TYPE IMAGE_SUPPORT SVM_CAPABILITIES"
        )
        found = words(0)
        return {
            "platform": text(ask("clGetPlatformInfo", self.platform, CL.PLATFORM_VERSION))[:10],
            "device": text(self._about("VERSION"))[:10],
            "extensions": text(self._about("EXTENSIONS")).split(),
            **{name: number(self._about(name)) for name in numbers.split()},
            "gpus": call("clGetDeviceIDs", self.platform, CL.DEVICE_TYPE_GPU, 1, found, None),
            "cpus": call("clGetDeviceIDs", self.platform, CL.DEVICE_TYPE_CPU, 1, found, None),
            "gpu context": make("clCreateContextFromType", None, CL.DEVICE_TYPE_GPU, None, None)[1],
        }

    def newer_calls(self):
        properties = words(CL.QUEUE_PROPERTIES, 0, 0)
        return {
            "sub-buffer": make("clCreateSubBuffer", self.buffer, 0, CL.BUFFER_CREATE_TYPE_REGION, words(0, 64))[1],
            "retain device": call("clRetainDevice", self.device),
            "fill": call("clEnqueueFillBuffer", self.queue, self.buffer, words(0), 8, 0, 64, 0, None, None),
            "queue": make("clCreateCommandQueueWithProperties", self.context, self.device, properties)[1],
            "svm": call("clSVMAlloc", self.context, 0, 64, 0, returns=c.c_size_t) != 0,
            "sampler": make("clCreateSampler", self.context, 0, CL.ADDRESS_NONE, CL.FILTER_NEAREST)[1],
            "finish": call("clFinish", self.queue),
        }

    def launches(self):
        return {
            "1000": self._launch([1000]),
            "16": self._launch([16]),
            "by 32": self._launch([1024], [32]),
            "by 16x16": self._launch([16, 16], [16, 16]),
            "deep": self._launch([1, 1, 32], [1, 1, 32]),
            "much local memory": self._launch([16], [16], scratch=40_000),
            "offset": self._launch([16], [16], [16]),
            "empty": min(self._launch([0], [16]), 0),
        }

    def version_rules(self):
        """What depends on the version alone, in calls that an OpenCL 1.1 driver can be given."""
        record = tomllib.loads((Path(__file__).parents[2] / "spec" / "opencl" / "queries.toml").read_text())
        subjects = {
            "clGetPlatformInfo": self.platform,
            "clGetDeviceInfo": self.device,
            "clGetContextInfo": self.context,
            "clGetCommandQueueInfo": self.queue,
            "clGetMemObjectInfo": self.buffer,
        }
        known = {
            name[3:]: not isinstance(ask(function, subject, query["code"]), int)
            for function, subject in subjects.items()
            for name, query in record[function].items()
            if query["type"] != "other" and query.get("since", 100) <= 300 and "extension" not in query
        }
        versions = ask("clGetPlatformInfo", self.platform, CL.PLATFORM_VERSION), self._about("VERSION")
        return known | {
            "versions": [text(each)[:11] for each in versions] + [text(self._about("OPENCL_C_VERSION"))[:13]],
            "host access flag": make("clCreateBuffer", self.context, CL.MEM_HOST_READ_ONLY, 64, None)[1] == 0,
            "OpenCL C 1.2": self._build(b"-cl-std=CL1.2") == 0,
            "OpenCL C 2.0": self._build(b"-cl-std=CL2.0") == 0,
            "empty range": self._launch([0], [1]) >= 0,
            "uneven groups": self._launch([10], [4]) >= 0,
            "offset": self._launch([4], [4], [4]) >= 0,
        }

    def handles(self):
        self._build(None)
        kernels, event, parts = words(0, 0, 0), words(0), words(0, 0, 0, 0)
        call("clCreateKernelsInProgram", self.program, 3, kernels, None)
        call("clEnqueueMarkerWithWaitList", self.queue, 0, None, event)
        call("clEnqueueMarkerWithWaitList", self.queue, 1, None, words(77))
        call("clCreateSubDevices", self.device, words(CL.DEVICE_PARTITION_EQUALLY, 1, 0), 4, parts, None)
        return {"kernels": kernels[:1], "event": event[:], "parts": [part for part in parts if part]}

    def command_buffer(self):
        def by_address(name, returns=c.c_int):
            address = call("clGetExtensionFunctionAddressForPlatform", self.platform, name.encode(), returns=c.c_size_t)
            function = c.CFUNCTYPE(returns)(address)
            return lambda *given: function(*(c.c_size_t(each) if isinstance(each, int) else each for each in given))

        commands = by_address("clCreateCommandBufferKHR", c.c_size_t)(1, words(self.queue), None, None)
        event = words(0)
        statuses = [
            by_address("clCommandBarrierWithWaitListKHR")(commands, None, 0, None, None, None),
            by_address("clFinalizeCommandBufferKHR")(commands),
            by_address("clEnqueueCommandBufferKHR")(0, None, commands, 0, None, event),
            call("clFinish", self.queue),
            by_address("clReleaseCommandBufferKHR")(commands),
        ]
        return {"statuses": statuses, "made": [commands, event[0]]}

    def injected(self):
        event, room, size = words(77), c.create_string_buffer(8), c.c_size_t()
        before = number(ask("clGetMemObjectInfo", self.buffer, CL.MEM_REFERENCE_COUNT))
        return {
            "flushes": [call("clFlush", self.queue) for _ in range(4)],
            "marker": [call("clEnqueueMarkerWithWaitList", self.queue, 0, None, event), event[0]],
            "release": call("clReleaseMemObject", self.buffer),
            "references lost": before - number(ask("clGetMemObjectInfo", self.buffer, CL.MEM_REFERENCE_COUNT)),
            "event": make("clCreateUserEvent", self.context),
            "name": text(self._about("NAME")),
            "name in 2 bytes": call("clGetDeviceInfo", self.device, CL.DEVICE_NAME, 2, room, c.byref(size)),
            "profile": text(self._about("PROFILE")),
        }

    def changing_injections(self):
        statuses = [call("clFlush", self.queue)]
        injections = os.environ["CLCOMPAT_ORDERS"]
        Path(injections).write_text(json.dumps({"format": 1, "inject": [{"call": "clFlush", "status": -6}]}))
        statuses.append(call("clFlush", self.queue))
        with open(injections + ".generation", "r+b") as generation:
            generation.write(b"\1")
        return [*statuses, call("clFlush", self.queue)]

    def changing_profiles(self):
        injections = os.environ["CLCOMPAT_ORDERS"]
        link = Path(injections + ".profile")
        limits = [number(self._about("MAX_WORK_GROUP_SIZE"))]
        for turn, profile in enumerate(os.environ["PROFILES"].split(":"), 1):
            link.unlink(missing_ok=True)
            if profile:
                link.symlink_to(profile)
            with open(injections + ".generation", "r+b") as generation:
                generation.write(bytes([turn]))
            limits.append(number(self._about("MAX_WORK_GROUP_SIZE")))
        return limits


if __name__ == "__main__":
    print(json.dumps(getattr(Scenes(), sys.argv[1])()))
