"""Cut a failing test down to a small C program, the same through the wrapper, and a report to post."""

import argparse

from clcompat import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Both programs are built, with $CC and $CXX if set, and run. Exit status: 0 they bear out the test's result, "
        "1 they do not or none could be written, 2 could not run or the test does not fail."
    )
    parser.add_argument("test", metavar="TEST", help="the test's id, as a report or 'clcompat list' shows it")
    parser.add_argument("--wrapper", required=True, metavar="NAME", help="the wrapper through which it fails")
    parser.add_argument(
        "--device",
        metavar="TEXT",
        help="the device's id, or a part of its name (default: the first on which the test fails)",
    )
    options.add_out(parser, "clcompat-repro")
    options.add_timeout(parser)
    options.add_configuration(parser)


def run(args: argparse.Namespace) -> int:
    from clcompat.repro import session

    return session.run(options.typed(session.ReproSettings, args))
