"""Takes the user's name, host name and home folder out of text that is meant to be posted."""

import contextlib
import getpass
import os
import pwd
import re
import socket
from pathlib import Path

# These name no one, and are ordinary words in build logs and kernels.
_IMPERSONAL = frozenset({"root", "user", "admin", "localhost", "debian", "ubuntu", "fedora", "runner", "test"})


def redact_paths(text: str, home: str = "~") -> str:
    """For source and commands, where a word that happens to be the user's name must stay."""
    folders = {str(Path.home()), str(Path.home().resolve())}
    with contextlib.suppress(KeyError):
        folders.add(pwd.getpwuid(os.getuid()).pw_dir)
    for folder in sorted(folders - {"/", ""}, key=len, reverse=True):
        text = re.sub(rf"{re.escape(folder)}(?![\w-])", home, text)
    for name in _user_names():
        text = re.sub(rf"(?<=[/-]){re.escape(name)}(?=/)", "USER", text)
    return text


def redact(text: str) -> str:
    text = redact_paths(text)
    host = socket.gethostname()
    for names, stand_in in (({host, host.partition(".")[0]} - _IMPERSONAL, "HOST"), (_user_names(), "USER")):
        for name in sorted(filter(None, names), key=len, reverse=True):
            text = re.sub(rf"(?<![^\W_]){re.escape(name)}(?![^\W_])", stand_in, text)
    return text


def _user_names() -> set[str]:
    names = set()
    with contextlib.suppress(KeyError, OSError):
        names.add(getpass.getuser())
        names.add(pwd.getpwuid(os.getuid()).pw_name)
    return names - _IMPERSONAL
