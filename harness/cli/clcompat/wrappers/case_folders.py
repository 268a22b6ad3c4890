"""The folders that --cases names: C++ cases anywhere in them, and checks in a subfolder named after their wrapper."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass
from pathlib import Path

from clcompat_reports.errors import UserError
from clcompat_reports.names import unknown_name

PROGRAM_FILE = "program.toml"


@dataclass(frozen=True)
class CaseFolder:
    path: Path
    sources: tuple[Path, ...]
    # The manifests' names that have a subfolder of checks.
    checked: tuple[str, ...]


def read(paths: Iterable[Path], adapters: Collection[str]) -> tuple[CaseFolder, ...]:
    """A file that would silently not run is an error."""
    return tuple(_read(path, adapters) for path in dict.fromkeys(path.resolve() for path in paths))


def lists_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.toml") if path.name != PROGRAM_FILE)


def _read(path: Path, adapters: Collection[str]) -> CaseFolder:
    if not path.is_dir():
        raise UserError(f"{path}: there is no such folder of cases")
    checked = tuple(name for name in adapters if (path / name).is_dir())
    for name in checked:
        if not lists_in(path / name):
            raise UserError(f"{path / name}: no .toml file lists its checks")
    others = [file for file in sorted(path.rglob("*")) if _is_loose(file.relative_to(path), checked)]
    sources = {file.with_suffix("") for file in others if file.suffix in (".cpp", ".java", ".py", ".rs")}
    for file in others:
        if file.suffix == ".toml" and file.with_suffix("") in sources:
            if file.parent.parent == path:
                raise UserError(f"{file.parent}: {unknown_name('wrapper', file.parent.name, adapters)}")
            raise UserError(f"{file}: checks belong in a folder named after their wrapper, as {path / 'WRAPPER'}")
        if file.suffix in (".cc", ".cxx", ".CPP"):
            raise UserError(f"{file}: the name of a file of cases ends in .cpp")
    folder = CaseFolder(path, tuple(file for file in others if file.suffix == ".cpp"), checked)
    if not (folder.sources or folder.checked):
        raise UserError(f"{path} holds no .cpp file of cases, and no folder of checks that is named after a wrapper")
    return folder


def _is_loose(relative: Path, checked: tuple[str, ...]) -> bool:
    """Outside the folders of checks, and not hidden as an editor's copy is."""
    return relative.parts[0] not in checked and not any(part.startswith(".") for part in relative.parts)
