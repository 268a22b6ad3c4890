"""Stands in for the suites binary, where a test needs to choose the outcomes and the pace.

FAKE_PLAN is JSON: `log` is a file that gets one line for each start and each test, `pause` is each test's duration,
and `acts` maps "ADAPTER TEST" to an outcome or to die, garbage, or flaky.
"""

import json
import os
import signal
import sys
import time
from pathlib import Path

TESTS = [
    {"test": "Alpha.Plain", "suite": "alpha", "counterpart": "Alpha.Plain", "scenario": "story"},
    {"test": "Alpha.Forms/default", "suite": "alpha", "counterpart": "Alpha.Forms/default"},
    {"test": "Alpha.Forms/slice", "suite": "alpha", "counterpart": "Alpha.Forms/default"},
    {"test": "Alpha.Posing", "suite": "alpha", "profile": "old"},
    *({"test": f"Beta.Case{index:02}", "suite": "beta", "counterpart": f"Beta.Case{index:02}"} for index in range(20)),
    {"test": "Beta.Borrows", "suite": "beta", "counterpart": "Alpha.Plain"},
]


def main():
    if sys.argv[1:] == ["--list"]:
        print(*(json.dumps(test | {"rules": []}) for test in TESTS), sep="\n")
        return
    flags = dict(word.split("=", 1) for word in sys.argv[1:])
    plan = json.loads(os.environ["FAKE_PLAN"])
    adapter = Path(flags["--adapter"]).name.removeprefix("clcompat-adapter-")
    if plan["acts"].get(adapter) == "die":
        sys.exit("no way to start")
    with open(flags["--results"], "w", buffering=1) as results, open(plan["log"], "a", buffering=1) as log:

        def emit(event, **fields):
            print(json.dumps({"event": event, **fields}), file=results)

        emit("cell", greeting={"version": "1.0"}, layer=True)
        for test in Path(flags["--cases"]).read_text().split():
            act = plan["acts"].get(f"{adapter} {test}", "pass")
            if act == "flaky":
                act = "pass" if f'"{adapter}", "{test}"' in Path(plan["log"]).read_text() else "fail"
            print(json.dumps([os.getpid(), adapter, test, sys.argv[1:]]), file=log)
            emit("started", test=test)
            time.sleep(plan["pause"])
            if act == "die":
                os.kill(os.getpid(), signal.SIGKILL)
            if act == "garbage":
                print("}{", file=results)
            symptom = {"kind": "other" if act == "fail" else act, "expected": "a pass", "got": f"{act} as planned"}
            symptoms = [symptom] * (act in ("fail", "crash", "timeout"))
            emit("result", test=test, outcome=act, message=f"{act} as planned", symptoms=symptoms)


if __name__ == "__main__":
    main()
