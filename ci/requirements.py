"""Prints what the set-up must install, one a line. It needs only the standard library.

requirements.py debian [ADAPTER]...   the packages of the default wrappers and the named ones
requirements.py python [EXTRA]...     the requirements that this interpreter does not meet
"""

import importlib.metadata
import re
import sys
import tomllib
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]


def debian_packages(adapters: list[str]) -> Iterator[str]:
    for path in sorted(ROOT.glob("adapters/*/adapter.toml")):
        try:
            manifest = tomllib.loads(path.read_text("utf-8-sig"))
        except ValueError:
            continue  # clcompat itself says what is wrong with it.
        if manifest.get("default", True) or path.parent.name in adapters:
            yield from manifest.get("debian_packages", [])


def unmet_requirements(extras: list[str]) -> Iterator[str]:
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for requirements in [project["dependencies"], *(project["optional-dependencies"][extra] for extra in extras)]:
        yield from (requirement for requirement in requirements if not is_met(requirement))


def is_met(requirement: str) -> bool:
    name, relation, wanted = re.split("(>=|==|$)", requirement, maxsplit=1)
    try:
        installed = importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return False
    return installed == wanted if relation == "==" else numbers(installed) >= numbers(wanted)


def numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


if __name__ == "__main__":
    for line in {"debian": debian_packages, "python": unmet_requirements}[sys.argv[1]](sys.argv[2:]):
        print(line)
