"""Relays to the control, and misbehaves at one request.

faulty_adapter.py CONTROL FOLDER FAULT: the fault strikes at the first create_sub_buffer, and leaves FOLDER/struck.
"""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

control, folder, fault = sys.argv[1:]


def flood(descriptor):
    while True:
        os.write(descriptor, b"x" * 65536)


def misbehave(replies):
    # A helper process of the wrapper's, which must not be left behind either.
    subprocess.Popen(["sleep", "120"])
    Path(folder, "struck").touch()
    {
        "segfault": lambda: signal.raise_signal(signal.SIGSEGV),
        "abort": os.abort,
        "exit": lambda: os._exit(0),
        "hang": lambda: time.sleep(120),
        "flood-output": lambda: flood(1),
        "flood-replies": lambda: flood(replies.fileno()),
        "garbage": lambda: replies.write(b"\xff\x00 not JSON\n"),
    }[fault]()


def main():
    with (
        open(os.environ["CLCOMPAT_REQUESTS"], "rb") as requests,
        open(os.environ["CLCOMPAT_REPLIES"], "wb", 0) as replies,
    ):
        pipes = {"CLCOMPAT_REQUESTS": "/dev/stdin", "CLCOMPAT_REPLIES": "/dev/stdout"}
        inner = subprocess.Popen([control], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=os.environ | pipes)
        greeting = json.loads(inner.stdout.readline()) | {"wrapper": "faulty", "control": False}
        replies.write(json.dumps(greeting).encode() + b"\n")
        for request in requests:
            if json.loads(request)["op"] == "create_sub_buffer" and not Path(folder, "struck").exists():
                misbehave(replies)
                continue
            inner.stdin.write(request)
            inner.stdin.flush()
            replies.write(inner.stdout.readline())
        inner.stdin.close()
        inner.wait()


main()
