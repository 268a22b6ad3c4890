"""The PyOpenCL adapter: answers the suite's requests until they end."""

import gc
import json
import os
import warnings
from typing import Any

import pyopencl as cl
from pyopencl_adapter import algorithms, buffers, devices, events, handles, images, kernels, programs, queries, svm
from pyopencl_adapter.operations import Failure, Request, Session, Unsupported

SUBJECTS = (algorithms, buffers, devices, events, handles, images, kernels, programs, queries, svm)
OPERATIONS = {name: forms for subject in SUBJECTS for name, forms in subject.operations.items()}
GREETING = {
    "protocol": 1,
    "wrapper": "pyopencl",
    "version": cl.VERSION_TEXT,
    "operations": {name: list(forms) for name, forms in OPERATIONS.items()},
    "lacks": [
        "compile_header",
        "on_destruction",
        "transpose",
        "list_devices/all_platforms",
        "duplicate/move",
        "create_buffer/with_properties",
        "create_sub_buffer/typed",
        "create_program/pieces",
        "create_built_program/cached",
        "link_program/pair",
        "launch/one_dimension",
        "launch/task",
        "wait/copied_list",
        "svm_alloc/mapped",
    ],
    "partial": True,
}


def carry_out(line: str, session: Session) -> dict[str, Any]:
    try:
        fields = json.loads(line)
        return {"value": OPERATIONS[fields["op"]][fields["form"]](Request(fields, session))}
    except Failure as failure:
        return {"failure": failure.report}
    except Unsupported as reason:
        return {"unsupported": str(reason), "lack": "wrapper"}
    except Exception as error:
        return {"error": repr(error)}


def answer(line: str, session: Session) -> dict[str, Any]:
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        reply = carry_out(line, session)
    if raised:
        reply["warnings"] = [str(warning.message) for warning in raised]
    return reply


def main() -> None:
    # A traceback is a reference cycle, and keeps OpenCL objects alive. Collecting each request's garbage before its
    # reply, and at no other time, makes their release prompt and repeatable.
    gc.disable()
    gc.freeze()
    session = Session()
    with (
        open(os.environ["CLCOMPAT_REQUESTS"], encoding="utf-8") as requests,
        open(os.environ["CLCOMPAT_REPLIES"], "w", encoding="utf-8") as replies,
    ):
        print(json.dumps(GREETING), file=replies, flush=True)
        for line in requests:
            reply = answer(line, session)
            gc.collect(0)
            print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
