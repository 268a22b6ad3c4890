"""Bounded reads and all-or-nothing writes, with errors that name the file."""

import gzip
import os
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from clcompat_reports.errors import UserError


@contextmanager
def explained(path: Path, action: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:
        raise UserError(f"{path}: cannot {action} it: {getattr(error, 'strerror', None) or error}") from error


def read_text(path: Path, limit_mib: int) -> str:
    """The file's text, unpacked if its name ends in .gz."""
    limit = limit_mib << 20
    with explained(path, "read"), gzip.open(path) if path.suffix == ".gz" else path.open("rb") as file:
        if path.stat().st_size > limit or len(data := file.read(limit + 1)) > limit:
            raise UserError(f"{path}: larger than the limit of {limit_mib} MiB")
    return data.decode("utf-8-sig", "replace")


def write_whole(contents: Mapping[Path, bytes]) -> None:
    """Replaces the files only once all of them are written."""
    drafts: dict[Path, Path] = {}
    try:
        for path, data in contents.items():
            with explained(path, "write"):
                path.parent.mkdir(parents=True, exist_ok=True)
                target = path.resolve()
                draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
                with draft.open("wb") as file:
                    drafts[path] = draft
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        for path, draft in drafts.items():
            with explained(path, "write"):
                draft.replace(path.resolve())
    finally:
        for draft in drafts.values():
            draft.unlink(missing_ok=True)
