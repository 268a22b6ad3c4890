"""The command line: finds the subcommand's module and turns a user's mistake into one line."""

import argparse
import ast
import gc
import importlib
import signal
import sys
from pathlib import Path
from typing import NoReturn

from clcompat import output_folder, streams
from clcompat.exit_status import status_of
from clcompat_reports.errors import UserError
from clcompat_reports.names import unknown_name

DESCRIPTION = "Test OpenCL wrappers on OpenCL devices, and say whose fault each failure is."
EPILOG = "Exit status: 0 nothing unexpected, 1 something unexpected, 2 could not run or nothing ran."


class Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UserError(f"{message} (see '{self.prog} --help')")


def command_files() -> dict[str, Path]:
    files = sorted((Path(__file__).parent / "commands").glob("[a-z]*.py"))
    return {file.stem.replace("_", "-"): file for file in files}


def overview(commands: dict[str, Path]) -> Parser:
    parser = Parser(prog="clcompat", description=DESCRIPTION, epilog=EPILOG)
    choices = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, file in commands.items():
        choices.add_parser(name, help=ast.get_docstring(ast.parse(file.read_bytes())))
    return parser


def dispatch(words: list[str]) -> tuple[int, bool]:
    """The exit status, and whether the command's product is in files rather than on standard output."""
    commands = command_files()
    if not words or words[0].startswith("-"):
        overview(commands).parse_args(words[:1])  # Prints the help or raises.
    name, *rest = words
    if name not in commands:
        raise unknown_name("command", name, commands)
    module = importlib.import_module(f"clcompat.commands.{commands[name].stem}")
    parser = Parser(prog=f"clcompat {name}", description=module.__doc__, allow_abbrev=False)
    module.add_arguments(parser)
    args = parser.parse_args(rest)
    given = vars(args)
    with output_folder.taken(name, given.get("out"), given.get("results", []), given.get("since")):
        return module.run(args), "out" in args


def carry_out(output: streams.Outlet) -> int:
    try:
        status, in_files = dispatch(sys.argv[1:])
    except SystemExit:  # The help was printed.
        status, in_files = 0, False
    sys.stdout.flush()
    if not output.error:
        return status
    if isinstance(output.error, BrokenPipeError):  # The reader, such as `head`, has seen enough.
        lost = 128 + signal.SIGPIPE
    else:
        lost = 2
        print(f"clcompat: cannot write to standard output: {output.error.strerror}", file=sys.stderr)
    return status if status or in_files else lost


def main() -> int:
    # Most objects last until the end, so frequent collections would free little and take a third of a large report.
    gc.set_threshold(100_000)
    return status_of("clcompat", carry_out)


if __name__ == "__main__":
    sys.exit(main())
