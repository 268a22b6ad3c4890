"""Writes the reproducer for PyOpenCL."""

import re

from pyopencl_steps import PyOpenCLSteps, string

from clcompat.repro import claims
from clcompat.repro.steps import Step
from clcompat.repro.writing import Source, indented, laid_out, listed
from clcompat.trace.names import status_name

# Each is imported if the program uses its last word.
STANDARD_IMPORTS = (
    *(f"import {module}" for module in ("os", "signal", "sys", "tempfile", "traceback", "warnings")),
    "from pathlib import Path",
)
OTHER_IMPORTS = (
    "import numpy as np",
    "import pyopencl as cl",
    "import pyopencl.array as cl_array",
    "from pyopencl.algorithm import RadixSort",
    "from pyopencl.bitonic_sort import BitonicSort",
    "from pyopencl.scan import ExclusiveScanKernel",
    "from pyopencl.scan import InclusiveScanKernel",
)
DESCRIBE = """\
def describe(error):
    return "success" if error is None else f"{type(error).__name__}: {error}"
"""
OWN_FOLDER = [
    "# Files and caches that an earlier run left behind could change the result.",
    "folder = tempfile.TemporaryDirectory()",
    'os.environ["XDG_CACHE_HOME"] = folder.name',
]
RUN = """\
try:
    sys.exit(main())
except Exception:  # A step that only sets the scene has failed.
    traceback.print_exc()
    sys.exit(2)
"""
RUN_WATCHED = """\
# A crash or a hang cannot report itself, so the steps run in a child process.
if os.fork() != 0:
    status = os.waitstatus_to_exitcode(os.wait()[1])
    if status < 0:
        print("got:     ", "a hang" if -status == signal.SIGALRM else "a crash")
    sys.exit(1 if status < 0 else status)
"""


def long_string(text: str) -> str:
    if text.isascii() and text.endswith("\n") and not re.search(r'"""|\\|[^\n\t -~]', text):
        return f'"""\\\n{text}"""'
    return string(text)


def status(code: int) -> str:
    name = status_name(code)
    # Not every version of PyOpenCL has a name for the newest codes.
    return name.replace("CL_", "cl.status_code.") if code > -64 else str(code)


class PyOpenCLWriter(PyOpenCLSteps):
    def write(self) -> Source:
        body = self.body()
        printing, condition = self._verdict()
        main = "\n".join(
            laid_out([*body, *printing, f"return 1 if {condition} else 0" if condition else "return 0"], 4)
        )
        parts = [f"{name} = {long_string(text)}\n" for text, name in self.sources.items()]
        parts += [f"\n{DESCRIBE}"] * ("describe(" in main) + [f"\ndef main():\n{main}\n"]
        parts.append("\n" + RUN_WATCHED * isinstance(self.claim, claims.Returns) + self._own_folder() + RUN)
        text = "\n".join(parts)
        imports = [
            "".join(f"{line}\n" for line in group if re.search(rf"(?<![\w.]){line.split()[-1]}[.(]", text))
            for group in (STANDARD_IMPORTS, OTHER_IMPORTS)
        ]
        run = [self.wrapper.settings["interpreter"], "repro.py"]
        return Source("repro.py", "python", "#", "\n".join([*imports, text]), [], run, self.claim, self.counts())

    def announce(self) -> list[str]:
        lines = [f"print({string('expected: ' + self.claim.expected)}, flush=True)"]
        return lines + [f"signal.alarm({self.plan.hang_seconds})"] * isinstance(self.claim, claims.Returns)

    def attempt(self, step: Step, statements: list[str]) -> list[str]:
        if step.number not in self.claim.observed_steps:
            return ["try:", *indented(statements, 4), "except Exception:", "    pass  # That step may fail."]
        error = self.error_name(step)
        lines = ["try:", *indented(statements, 4), "except Exception as raised:", f"    {error} = raised"]
        if isinstance(self.claim, claims.RaisesNoWarning):
            catching = "with warnings.catch_warnings(record=True) as warned:"
            lines = [catching, *indented(['warnings.simplefilter("always")', *lines], 4)]
        return [f"{error} = None", *lines]

    def _own_folder(self) -> str:
        builds = [step for step in self.plan.steps if step.op in ("build_program", "create_built_program")]
        cached = any(step.form != "uncached" for step in builds)
        if self.has("write_file"):
            return "\n".join([*OWN_FOLDER, "os.chdir(folder.name)\n"])
        return "\n".join([*OWN_FOLDER, ""]) if cached else ""

    def _verdict(self) -> tuple[list[str], str]:
        """The lines that print what happened, and the condition under which the fault shows."""
        printing = ['print("got:     ", describe(error))']
        match self.claim:
            case claims.Succeeds():
                return printing, "error is not None"
            case claims.Fails(codes=()):
                return printing, "error is None"
            case claims.Fails(codes=(code,)):
                return printing, f'getattr(error, "code", None) != {status(code)}'
            case claims.Fails(codes=codes):
                return printing, f'getattr(error, "code", None) not in ({listed(map(status, codes))})'
            case claims.Mentions(texts=texts):
                found = " or ".join(f"{string(text)} in describe(error)" for text in texts)
                return [*printing, f"mentioned = {found}"], "error is not None and not mentioned"
            case claims.RaisesNoWarning():
                return ['print("got:     ", [str(each.message) for each in warned] or "no warning")'], "warned"
            case claims.Compares(part=part):
                printing = ['print("got:     ", describe(first_error))', 'print("and then:", describe(error))']
                return (
                    printing,
                    "type(error) is not type(first_error)" if part == "type" else "str(error) == str(first_error)",
                )
            case claims.Gives(value=str(text), is_part=True):
                return [f'print("got:     ", {self.value})'], f"{string(text)} not in {self.value}"
            case claims.Gives(value=value, element=element, is_wrong=is_wrong):
                got = self.value + ("" if element is None else f"[{element}]")
                lines = [f"got = {got}", f'print(f"got:      {{got}}{self.claim.place}")']
                return lines, f"got {'==' if is_wrong else '!='} {string(value) if isinstance(value, str) else value}"
        return printing, ""


WRITER = PyOpenCLWriter
