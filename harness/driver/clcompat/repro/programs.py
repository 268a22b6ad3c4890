"""A reproducer's files and commands, and building and running it."""

import os
import shlex
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from sys import executable

from clcompat import processes
from clcompat.repro import claims, orders
from clcompat.repro.compilers import compiler
from clcompat.repro.privacy import redact_paths
from clcompat.repro.replay import Setting, cache_variables
from clcompat.repro.steps import Json, Step
from clcompat.repro.writing import Source, commented
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.text import printable, shorten

BUILD_SECONDS = 300
# Beyond the limit for one operation, for the driver to start and for the steps before.
SPARE_SECONDS = 60
MOST_LINES = 12


@dataclass(frozen=True)
class Outcome:
    # None if the program did not get as far as the step in question.
    shows_fault: bool | None
    summary: str
    output: str


@dataclass(frozen=True)
class Program:
    source: Source
    wrapper: Wrapper
    setting: Setting
    steps: list[Step]

    @cached_property
    def orders(self) -> list[Json]:
        return orders.orders(self.steps, self.source.counts, self.source.claim.step)

    @property
    def orders_file(self) -> str:
        return f"inject-{self.source.language}.json"

    @property
    def build_command(self) -> str:
        return _spelled({}, self.source.build)

    @property
    def run_command(self) -> str:
        """With all that the user's shell needs in order to find the same driver and wrapper."""
        driver = self.setting.device.driver
        variables = {"OCL_ICD_VENDORS": driver.library} | driver.variables | self.setting.variables
        needed = variables | self.wrapper.user_environment if self._uses_opencl else {}
        return _spelled(needed, self._words(["clcompat"]))

    @property
    def commands(self) -> str:
        return f"{self.build_command}\n{self.run_command}".strip()

    @property
    def _uses_opencl(self) -> bool:
        return self.source.claim.focus(self.steps).op != "compile_header"

    def _words(self, clcompat: list[str]) -> list[str]:
        claim = self.source.claim
        layer = ["--profile", self.setting.profile] if self.setting.profile else []
        layer += ["--inject", self.orders_file] if self.orders else []
        if isinstance(claim, claims.OfCalls):
            return [*clcompat, "check", *layer, "--fail-on", claim.fail_on, "--", *self.source.run]
        return (
            [*clcompat, "check", *layer, "--fail-on", "program", "--", *self.source.run] if layer else self.source.run
        )

    def files(self, title: str) -> dict[str, bytes]:
        by_check = isinstance(self.source.claim, claims.OfCalls)
        verdict = "Only the OpenCL calls show the fault, so it is `clcompat check` that exits" if by_check else "Exits"
        ending = f"{verdict} 1 when the fault shows and 0 when it does not"
        ending += ". 2 means that another step failed." if self._uses_opencl else "."
        commands = [f"  {printable(line)}" for line in self.commands.splitlines()]
        header = commented([title, ending, "", *commands], self.source.comment)
        files = {self.source.file: f"{header}{self.source.text}".encode()}
        return files | ({self.orders_file: orders.orders_file(self.orders)} if self.orders else {})

    def build_and_run(self, folder: Path) -> Outcome:
        with tempfile.TemporaryDirectory(prefix="clcompat-", ignore_cleanup_errors=True) as scratch:
            if build := self.source.build:
                status, _, errors = _run([*compiler(build[0]), *build[1:]], folder, os.environ, BUILD_SECONDS)
                if status != 0:
                    return Outcome(None, "did not build", _first_lines(_compiler_errors(errors)))
            own = {name: value.replace("{scratch}", scratch) for name, value in self.wrapper.environment.items()}
            environment = processes.extended(self.setting.device.environment() | self.setting.variables, own)
            # A clcompat that was started through a relative path must be found from the new folder too.
            if paths := environment.get("PYTHONPATH"):
                environment["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
            first, *rest = self._words([executable, "-m", "clcompat"])
            seconds = self.setting.timeout + SPARE_SECONDS
            status, output, errors = _run(
                [*compiler(first), *rest], folder, environment | cache_variables(Path(scratch)), seconds
            )
        return self._judged(status, output, errors)

    def _judged(self, status: int, output: str, errors: str) -> Outcome:
        if not self._uses_opencl:
            output = _compiler_errors(errors)
        # Exit status 1 from an interpreter that cannot even start the program is no verdict.
        reached_step = "expected: " in output or not self._uses_opencl
        if status not in (0, 1) or not reached_step:
            return Outcome(
                None, f"gives no verdict: it {processes.describe_exit(status)}", _first_lines(output + errors)
            )
        if isinstance(self.source.claim, claims.OfCalls) and status == 1:
            output += _problems_in(errors)
        summary = "shows the fault (exit 1)" if status else "does not show the fault (exit 0)"
        return Outcome(status == 1, summary, _first_lines(output))


def _spelled(variables: Mapping[str, str], words: Sequence[str]) -> str:
    """As a shell command, with the home folder as $HOME."""

    def quoted(word: str) -> str:
        parts = redact_paths(word, "\0").split("\0")
        return '"$HOME"'.join(shlex.quote(part) if part or len(parts) == 1 else "" for part in parts)

    return " ".join([*(f"{name}={quoted(value)}" for name, value in variables.items()), *map(quoted, words)])


def _run(words: list[str], folder: Path, environment: Mapping[str, str], seconds: float) -> tuple[int, str, str]:
    """Returns the exit status, the output and the errors."""
    with tempfile.NamedTemporaryFile() as errors, tempfile.TemporaryFile() as output:
        shell = [
            "sh",
            "-c",
            'exec 2>"$1" && cd "$2" && shift 2 && exec "$@"',
            "sh",
            errors.name,
            str(folder.absolute()),
        ]
        status = processes.end(processes.spawn([*shell, *words], environment, output), seconds)
        texts = [os.pread(file.fileno(), 1 << 16, 0).decode(errors="replace") for file in (output, errors)]
    return status, texts[0], texts[1]


def _compiler_errors(messages: str) -> str:
    return "\n".join(line for line in messages.splitlines() if "error" in line) or messages


def _problems_in(explanation: str) -> str:
    """The last problem that `clcompat check` names, without its remedy. Any earlier one is an injected failure."""
    return "".join(f"Problem: {text.partition('  Remedy:')[0]}" for text in explanation.split("\nProblem: ")[1:][-1:])


def _first_lines(text: str) -> str:
    lines = [shorten(line.rstrip(), 400) for line in printable(text).splitlines() if line.strip()]
    return "\n".join(lines[:MOST_LINES] + ["..."] * (len(lines) > MOST_LINES))
