"""adapter.toml: all that the driver knows of a wrapper."""

from pathlib import Path
from typing import Annotated

import msgspec

from clcompat.configuration import Environment, Name, Word
from clcompat_reports import toml_file
from clcompat_reports.results.model import Documented

FILE_NAME = "adapter.toml"

Command = Annotated[list[Word], msgspec.Meta(min_length=1, description="a list of words in quotes, the program first")]


class Variant(msgspec.Struct):
    name: Name
    title: str = ""
    default: bool | None = None
    settings: dict[str, Word] = {}
    environment: Environment = {}
    # Each of these is in place of the manifest's.
    documented: list[Documented] | None = None
    probe: list[Word] | None = None
    how_to_get: str | None = None


class Manifest(msgspec.Struct):
    format: int
    name: Name
    command: Command
    title: str = ""
    language: str = ""
    homepage: str = ""
    control: bool = False
    default: bool = True
    how_to_get: str = ""
    debian_packages: list[str] = []
    programs: list[Word] = []
    probe: list[Word] = []
    build: list[Command] = []
    watch: list[Word] | None = None
    settings: dict[str, Word] = {}
    environment: Environment = {}
    uncached_environment: Environment = {}
    variants: list[Variant] = []
    documented: list[Documented] = []


def read(path: Path) -> Manifest:
    return toml_file.read(path, Manifest, "adapter manifest")
