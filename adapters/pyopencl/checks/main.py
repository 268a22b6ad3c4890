"""Runs PyOpenCL's own checks: for clcompat, or one of them with `main.py FILE CHECK [POINT]`."""

import dataclasses
import gc
import importlib
import json
import os
import re
import sys
import traceback
import warnings
from collections.abc import Callable
from typing import Any

import kit
import pyopencl as cl

# The compiler's words are the driver's, and a check may call what is deprecated.
NOT_COUNTED = (cl.CompilerWarning, DeprecationWarning, PendingDeprecationWarning)
SHOWN_FRAMES = 3


def find(file: str, name: str, point: str = "") -> Callable[[], None]:
    check = getattr(importlib.import_module(file), re.sub(r"(?<=.)(?=[A-Z])", "_", name).lower())
    return lambda: check(*filter(None, point.split("/")))


def outcome_of(check: Callable[[], None]) -> dict[str, Any]:
    kit.report = kit.Report()
    try:
        check()
    except kit.Lacking as lacking:
        return {"unsupported": str(lacking), "lack": lacking.lack}
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)[-SHOWN_FRAMES:]
        where = ", ".join(f"{os.path.basename(frame.filename)}:{frame.lineno}" for frame in frames)
        failure = {"type": type(error).__name__, "message": f"at {where}: {error}"}
        if isinstance(error, cl.Error) and hasattr(error, "code"):
            failure["code"] = error.code
        return {"failure": failure}
    return {"value": dataclasses.asdict(kit.report)}


def answer(request: dict[str, Any]) -> dict[str, Any]:
    kit.place.update(platform=request["platform"], device=request["device"])
    try:
        check = find(request["file"], request["check"], request["point"])
    except (ImportError, AttributeError) as error:
        return {"error": repr(error)}
    with warnings.catch_warnings(record=True) as raised:
        warnings.simplefilter("always")
        reply = outcome_of(check)
        gc.collect()  # What is still unreleased after this counts as a leak.
    return reply | {"warnings": [str(each.message) for each in raised if not issubclass(each.category, NOT_COUNTED)]}


def serve() -> None:
    gc.freeze()
    greeting = {"protocol": 1, "wrapper": "pyopencl", "operations": {"run_check": ["default"]}}
    with (
        open(os.environ["CLCOMPAT_REQUESTS"], encoding="utf-8") as requests,
        open(os.environ["CLCOMPAT_REPLIES"], "w", encoding="utf-8") as replies,
    ):
        print(json.dumps(greeting), file=replies, flush=True)
        for line in requests:
            print(json.dumps(answer(json.loads(line))), file=replies, flush=True)


def run_alone(file: str, check: str, point: str = "") -> int:
    reply = answer({"file": file, "check": check, "point": point, **kit.place})
    if "value" not in reply and "failure" not in reply:
        print(reply, file=sys.stderr)
        return 2
    differences = [seen for seen in kit.report.observations if "subject" in seen]
    wrong = list(map("For {subject}: expected {expected}, got {got}. {detail}".format_map, differences))
    wrong += [f"Expected no warning, got: {text}" for text in reply["warnings"]]
    wrong += ["Expected success, got {type} {message}".format_map(reply["failure"])] if "failure" in reply else []
    sys.stdout.writelines(f"{line}\n" for line in wrong)
    return int(bool(wrong))


if __name__ == "__main__":
    if sys.argv[1:]:
        sys.exit(run_alone(*sys.argv[1:]))
    serve()
