"""The ending of a program whose exit status 1 is a verdict."""

import signal
import sys
import traceback
from collections.abc import Callable

from clcompat import streams
from clcompat_reports.errors import UserError


def status_of(program: str, work: Callable[[streams.Outlet], int]) -> int:
    """`work` is given the outlet of standard output, which knows whether text was lost."""
    output = streams.protect()
    try:
        return work(output)
    except UserError as error:
        print(f"{program}: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Exception:
        # A fault of the program's own. Python would exit with 1.
        traceback.print_exc()
    return 2
