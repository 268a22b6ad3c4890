"""What the writers of C and C++ share: literals, status codes, files, and catching a crash."""

import os
import re
from collections.abc import Iterable

from clcompat.repro import claims
from clcompat.repro.literals import SHORT, Elements
from clcompat.repro.steps import Step
from clcompat.repro.writing import Writer, listed
from clcompat.trace.names import status_name

_ESCAPES = {'"': '\\"', "\\": "\\\\", "\n": "\\n", "\t": "\\t"}

CHECK = """\
// For the steps that only set the scene.
#define CHECK(call) check(call, __LINE__)
static void check(cl_int status, int line) {
  if (status == CL_SUCCESS) return;
  fprintf(stderr, "line %d failed with %d, before the step in question\\n", line, status);
  exit(2);
}
"""
_SIGNAL_HANDLER = """\
static void on_signal(int number) {
  const char* got = number == SIGALRM ? "got:      a hang\\n" : "got:      a crash\\n";
  _exit(write(STDOUT_FILENO, got, strlen(got)) < 0 ? 2 : 1);
}

static void catch_crash_or_hang(unsigned seconds) {
  const int signals[] = {SIGSEGV, SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGALRM};
  for (size_t i = 0; i < sizeof signals / sizeof *signals; ++i) signal(signals[i], on_signal);
  alarm(seconds);
}
"""
_WRITE_FILE = """\
static void write_file(const char* path, const char* text) {
  FILE* file = fopen(path, "w");
  if (!file || fputs(text, file) < 0 || fclose(file) != 0) exit(2);
}
"""


def string(text: str) -> str:
    octets = (chr(byte) for byte in text.encode(errors="replace"))
    escaped = "".join(_ESCAPES.get(each) or (each if " " <= each <= "~" else f"\\{ord(each):03o}") for each in octets)
    # Two question marks could start a trigraph.
    return '"' + re.sub(r"(?<=\?)\?", r"\\?", escaped) + '"'


def string_by_lines(text: str) -> str:
    return "".join(f"\n    {string(line)}" for line in text.splitlines(keepends=True) or [""])


def braced(items: Iterable[object]) -> str:
    return "{" + listed(items) + "}"


def element_type(data: Elements) -> str:
    return "cl_int" if data.size == 4 else "cl_uchar"


def filling_loops(name: str, data: Elements) -> list[str]:
    """Empty if a list of the values is the best way to write them."""
    if len(data) > SHORT and data.runs:
        loops, start = [], 0
        for value, length in data.runs:
            loops.append(f"for (int i = {start}; i < {start + length}; ++i) {name}[i] = {value};")
            start += length
        return loops
    if data.stride:
        term = {1: "+ i", -1: "- i"}.get(data.stride, f"+ i * {data.stride}LL")
        element = f"{data.values[0]} {term}".removeprefix("0 + ")
        return [f"for (int i = 0; i < {len(data)}; ++i) {name}[i] = {element};"]
    return []


class CFamilyWriter(Writer):
    """Failures are status codes, unless a subclass says otherwise."""

    # Each is included if the program holds one of these texts.
    HEADERS: tuple[tuple[str, str], ...] = (
        ("signal.h", r"\bsignal\("),
        ("stdio.h", r"printf\(|puts\("),
        ("stdlib.h", r"\bexit\(|alloc\(|mkdtemp\("),
        ("string.h", r"\b(strlen|strcmp|strstr|memcpy)\("),
        ("sys/stat.h", r"\bmkdir\("),
        ("unistd.h", r"\b(alarm|chdir)\("),
    )

    def call(self, expression: str) -> None:
        """For a call that returns a status."""
        if not self.attempting:
            self.do(f"CHECK({expression});")
        elif any("status" in line for line in self.code.statements):
            self.do(f"if (status == CL_SUCCESS) status = {expression};")
        else:
            self.do(f"status = {expression};")

    def create(self, statement: str) -> None:
        """For a statement that sets `status` through a pointer."""
        self.do(statement, *[] if self.attempting else ["CHECK(status);"])

    def attempt(self, step: Step, statements: list[str]) -> list[str]:
        return statements if step.number == self.claim.step else [*statements, "// That step may fail."]

    def announce(self) -> list[str]:
        lines = [f"puts({string('expected: ' + self.claim.expected)});"]
        if isinstance(self.claim, claims.Returns | claims.Balances):
            lines.append("fflush(stdout);")
        if isinstance(self.claim, claims.Returns):
            lines.append(f"catch_crash_or_hang({self.plan.hang_seconds});")
        return lines

    def write_file(self, step: Step) -> None:
        if self.fresh("folder") == "folder":
            self.do('char folder[] = "/tmp/repro-XXXXXX";', "if (!mkdtemp(folder) || chdir(folder) != 0) return 2;")
            self.do(*(f"mkdir({string(folder)}, 0700);" for folder in self._folders()))
        self.do(f"write_file({string(os.path.normpath(step['path']))}, {string(step['text'])});")

    def _files(self) -> list[str]:
        return sorted({os.path.normpath(step["path"]) for step in self.plan.steps if step.op == "write_file"})

    def _folders(self) -> list[str]:
        return sorted({path[: slash.start()] for path in self._files() for slash in re.finditer("/", path)})

    def removal_of_files(self) -> list[str]:
        paths = [*map(string, self._files() + self._folders()[::-1]), "folder"]
        return [f"remove({path});" for path in paths] if self._files() else []

    def status_verdict(self) -> tuple[list[str], str]:
        """The lines that print what happened, and the condition under which the fault shows."""
        printing = ['printf("got:      %s (%d)\\n", status_name(status), status);']
        match self.claim:
            case claims.Succeeds() | claims.OfCalls():
                return printing, "" if isinstance(self.claim, claims.OfCalls) else "status != CL_SUCCESS"
            case claims.Fails(codes=codes):
                return printing, " && ".join(
                    f"status != {status_name(code)}" for code in codes
                ) or "status == CL_SUCCESS"
        return printing, ""

    def value_verdict(self, claim: claims.Gives) -> tuple[list[str], str]:
        relation = "==" if claim.is_wrong else "!="
        if isinstance(claim.value, str):
            printing = f'printf("got:      %s\\n", {self.value});'
            if claim.is_part:
                return [printing], f"!strstr({self.value}, {string(claim.value)})"
            return [printing], f"strcmp({self.value}, {string(claim.value)}) {relation} 0"
        value = self.value + ("" if claim.element is None else f"[{claim.element}]")
        wide = claim.value >= 1 << 63
        kind, conversion, suffix = ("unsigned long long", "%llu", "ULL") if wide else ("long long", "%lld", "")
        lines = [f"const {kind} got = {value};", f'printf("got:      {conversion}{claim.place}\\n", got);']
        return lines, f"got {relation} {claim.value}{suffix}"

    def helpers(self, body: str) -> list[str]:
        """The functions that the body calls."""
        known = {0, *(getattr(self.claim, "codes", ()))}
        known |= {step.failure.get("code") or 0 for step in self.plan.steps}
        known |= {call.status for step in self.plan.steps for call in step.calls}
        names = [name for name in map(status_name, sorted(known, reverse=True)) if name.startswith("CL_")]
        cases = "".join(f'    case {name}: return "{name}";\n' for name in names)
        naming = (
            "static const char* status_name(cl_int status) {\n  switch (status) {\n"
            f'{cases}    default: return "status";\n  }}\n}}\n'
        )
        offered = {
            "CHECK(": CHECK,
            "status_name(": naming,
            "catch_crash_or_hang(": _SIGNAL_HANDLER,
            "write_file(": _WRITE_FILE,
        }
        return [text for use, text in offered.items() if use in body]

    def includes(self, text: str) -> str:
        return "".join(f"#include <{header}>\n" for header, use in self.HEADERS if re.search(use, text))
