"""What every writer of a reproducer builds on. A wrapper's own is `repro/*_writer.py` in its adapter's folder."""

import importlib
import sys
import textwrap
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from clcompat.repro import claims
from clcompat.repro.claims import Claim
from clcompat.repro.literals import WIDTH, folded
from clcompat.repro.orders import Counts, recorded_counts
from clcompat.repro.steps import Step
from clcompat.wrappers.wrapper import Wrapper

_KINDS = {
    **{"open_platform": "platform", "open_device": "device", "create_sub_devices": "device"},
    **{"create_context": "context", "create_queue": "queue", "create_user_event": "user_event"},
    **{"create_buffer": "buffer", "create_sub_buffer": "buffer", "create_pipe": "pipe", "create_image": "image"},
    **{"create_sampler": "sampler", "svm_alloc": "svm", "map_buffer": "mapping", "svm_map": "mapping"},
    **{"create_kernel": "kernel", "clone_kernel": "kernel"},
}
_ANSWER_KINDS = {
    "PLATFORM": "platform",
    "DEVICE": "device",
    "CONTEXT": "context",
    "QUEUE": "queue",
    "PROGRAM": "program",
}
_PART_BEGINNINGS = ("create_program", "create_built_program", "write_file")
_NAMES = {"create_sub_buffer": "sub_buffer", "create_sub_devices": "sub_device", "link_program": "linked"}


class Inexpressible(Exception):
    """The writer has no way to say a step. The text completes "it cannot write"."""


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    claim: Claim
    # The lower of the device's and the platform's, as posed: (1, 2).
    opencl_version: tuple[int, int]
    hang_seconds: int


@dataclass(frozen=True)
class Source:
    file: str
    language: str  # As Markdown names it.
    comment: str  # What begins a line of comment.
    text: str
    build: list[str]  # Empty if there is nothing to build.
    run: list[str]
    # What this program expects, and how many calls each of its steps makes.
    claim: Claim
    counts: Counts


@dataclass(frozen=True)
class Thing:
    """An OpenCL object of the program."""

    name: str
    kind: str
    maker: Step

    def __str__(self) -> str:
        return self.name


@dataclass
class Code:
    """One step in the program's language."""

    # Host data and the like, which cannot fail.
    preparation: list[str] = field(default_factory=list)
    statements: list[str] = field(default_factory=list)
    afterwards: list[str] = field(default_factory=list)
    # An expression for the step's value.
    value: str = ""


class Writer:
    """A subclass has a method for each operation, named after it, and `write`."""

    def __init__(self, plan: Plan, wrapper: Wrapper) -> None:
        self.plan = plan
        self.claim = plan.claim
        self.wrapper = wrapper
        self.things: dict[int, Thing] = {}
        self.sources: dict[str, str] = {}  # The name of each kernel source, by its text.
        self.code = Code()
        self.attempting = False
        self.value = ""  # of the claimed step
        self._names: Counter[str] = Counter()

    def write(self) -> Source:
        raise NotImplementedError

    def attempt(self, step: Step, statements: list[str]) -> list[str]:
        """Lets the statements fail, and keeps the failure for the verdict."""
        raise NotImplementedError

    def announce(self) -> list[str]:
        """Prints what is expected, before the step that may never return."""
        raise NotImplementedError

    def counts(self) -> Counts:
        """A program that does just what the adapter does makes the calls that it made."""
        return recorded_counts(self.plan.steps)

    def body(self) -> list[str]:
        lines: list[str] = []
        for previous, step in zip(["", *(each.op for each in self.plan.steps)], self.plan.steps, strict=False):
            code = self.translate(step)
            if step.number == self.claim.step:
                lines += ["", *code.preparation, *self.announce()]
                self.value = code.value
            else:
                begins_part = step.op in _PART_BEGINNINGS and previous not in _PART_BEGINNINGS
                lines += [""] * begins_part + code.preparation
            lines += self.attempt(step, code.statements) if self.attempting else code.statements
            lines += code.afterwards
        return lines

    def translate(self, step: Step) -> Code:
        if (method := getattr(self, step.op, None)) is None:
            raise Inexpressible(f"the operation {step.op}")
        self.code = Code()
        gives_value = isinstance(self.claim, claims.Gives) and not step.failure
        self.attempting = bool(step.failure) or (step.number in self.claim.observed_steps and not gives_value)
        method(step)
        return self.code

    def prepare(self, *lines: str) -> None:
        self.code.preparation += lines

    def do(self, *lines: str) -> None:
        self.code.statements += lines

    def fresh(self, stem: str) -> str:
        self._names[stem] += 1
        return stem + (str(self._names[stem]) if self._names[stem] > 1 else "")

    def new(self, step: Step, key: str = "id") -> Thing:
        """Names the object that the step makes."""
        if key != "id":
            kind = stem = key
        elif step.op == "duplicate":
            kind = self.of(step, "object").kind
            stem = f"same_{kind}"
        elif step.op == "get_info":
            kind = _ANSWER_KINDS.get(step["name"].rpartition("_")[2].removesuffix("S"), "buffer")
            stem = f"its_{kind}"
        else:
            kind = _KINDS.get(step.op, "program")
            # `pipe` is a function of the C library.
            stem = _NAMES.get(step.op, "packets" if kind == "pipe" else kind)
        self.things[step[key]] = Thing(self.fresh(stem), kind, step)
        return self.things[step[key]]

    def of(self, step: Step, key: str) -> Thing:
        return self.things[step[key]]

    def all_of(self, step: Step, key: str) -> list[Thing]:
        return [self.things[number] for number in step.get(key, [])]

    def source_name(self, step: Step, stem: str) -> str:
        if step["source"] not in self.sources:
            self.sources[step["source"]] = self.fresh(stem)
        return self.sources[step["source"]]

    def error_name(self, step: Step) -> str:
        return "error" if step.number == self.claim.step else "first_error"

    def has(self, *operations: str) -> bool:
        return any(step.op in operations for step in self.plan.steps)


def listed(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def indented(lines: Iterable[str], width: int) -> list[str]:
    return [" " * width + line if line else "" for line in lines]


def laid_out(lines: list[str], width: int) -> list[str]:
    """The body of a function."""
    single_blanks = [line for before, line in zip(["", *lines], lines, strict=False) if line or before]
    return [part for line in indented(single_blanks, width) for part in folded(line)]


def commented(paragraphs: Iterable[str], mark: str) -> str:
    """A paragraph that begins with a blank stays as it is."""
    lines = []
    for text in paragraphs:
        lines += text.splitlines() if text.startswith(" ") else textwrap.wrap(text, WIDTH - 3) or [""]
    # In C, a comment that ends with a backslash would swallow the next line.
    return "".join(f"{mark} {line}".rstrip(" \\") + "\n" for line in lines)


def writer_for(wrapper: Wrapper) -> type[Writer] | None:
    file = next((wrapper.folder / "repro").glob("*_writer.py"), None)
    if file is None:
        return None
    sys.path.insert(0, str(file.parent))
    try:
        found: type[Writer] = importlib.import_module(file.stem).WRITER
    finally:
        sys.path.remove(str(file.parent))
    return found
