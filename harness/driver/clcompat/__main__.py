"""The command line: finds the subcommand's module and turns a user's mistake into one line."""

import argparse
import ast
import importlib
import os
import signal
import sys
from pathlib import Path
from typing import NoReturn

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


def dispatch(words: list[str]) -> int:
    commands = command_files()
    if not words or words[0].startswith("-"):
        overview(commands).parse_args(words[:1])  # Prints the help or raises.
    name, *rest = words
    if name not in commands:
        raise unknown_name("command", name, commands)
    module = importlib.import_module(f"clcompat.commands.{commands[name].stem}")
    parser = Parser(prog=f"clcompat {name}", description=module.__doc__, allow_abbrev=False)
    module.add_arguments(parser)
    status: int = module.run(parser.parse_args(rest))
    sys.stdout.flush()
    return status


def main() -> int:
    try:
        return dispatch(sys.argv[1:])
    except UserError as error:
        print(f"clcompat: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        # The reader, such as `head`, has seen enough. Python would try to flush once more at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE


if __name__ == "__main__":
    sys.exit(main())
