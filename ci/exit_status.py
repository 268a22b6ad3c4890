"""The ending of a script whose exit status 1 is a verdict."""

import signal
import sys
import traceback
from collections.abc import Callable

from clcompat import streams
from clcompat_reports.errors import UserError


def status_of(script: str, work: Callable[[], int]) -> int:
    streams.protect()
    try:
        return work()
    except UserError as error:
        print(f"{script}: {error}", file=sys.stderr)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except Exception:
        traceback.print_exc()
    return 2
