"""One column of the matrix: a manifest, one of its variants, and one installation of the wrapper."""

import hashlib
import os
import re
import shlex
import shutil
from dataclasses import dataclass, field, replace
from pathlib import Path

from clcompat import home, processes
from clcompat.wrappers import manifest
from clcompat.wrappers.case_folders import PROGRAM_FILE, CaseFolder
from clcompat.wrappers.manifest import Manifest, Variant
from clcompat_reports.results.model import Documented

PROBE_SECONDS = 60


@dataclass(frozen=True)
class Wrapper:
    name: str
    manifest: Manifest
    folder: Path
    variant: Variant | None = None
    user_settings: dict[str, str] = field(default_factory=dict)
    user_environment: dict[str, str] = field(default_factory=dict)
    # The user described this installation, which a wrapper shares with its variants.
    configured: bool = False
    # The user's description names this very column, so a run without it is not the run that was asked for.
    expected: bool = False
    # The user's own tests, which every wrapper of a run is given.
    cases: tuple[CaseFolder, ...] = ()
    # The column that a companion program belongs to.
    owner: "Wrapper | None" = None

    @property
    def adapter(self) -> str:
        """The name that the manifest gives it, which a second installation does not share with `name`."""
        return (self.variant or self.manifest).name

    @property
    def title(self) -> str:
        return (self.variant or self.manifest).title or self.adapter

    @property
    def default(self) -> bool:
        if self.variant and self.variant.default is not None:
            return self.variant.default
        return self.manifest.default or self.configured

    @property
    def documented(self) -> list[Documented]:
        own = self.variant.documented if self.variant else None
        return self.manifest.documented if own is None else own

    @property
    def probe(self) -> list[str]:
        own = self.variant.probe if self.variant else None
        return self.fill(self.manifest.probe if own is None else own)

    @property
    def how_to_get(self) -> str:
        own = self.variant.how_to_get if self.variant else None
        return self.manifest.how_to_get if own is None else own

    @property
    def settings(self) -> dict[str, str]:
        return self.manifest.settings | (self.variant.settings if self.variant else {}) | self.user_settings

    @property
    def build_folder(self) -> Path:
        installation = repr((str(self.folder), sorted((self.manifest.settings | self.user_settings).items())))
        return home.cache() / "adapters" / f"{self.manifest.name}-{digest(installation)}"

    @property
    def command(self) -> list[str]:
        return self.fill(self.manifest.command)

    @property
    def environment(self) -> dict[str, str]:
        """What the adapter needs set, with `{scratch}` still in it."""
        own = self.manifest.environment | (self.variant.environment if self.variant else {})
        return processes.extended(dict(zip(own, self.fill(list(own.values())), strict=True)), self.user_environment)

    def fill(self, words: list[str]) -> list[str]:
        """Replaces the placeholders. Other text in braces stays."""
        places = {
            "folder": str(self.folder),
            "build": str(self.build_folder),
            "home": str(home.folder()),
            "harness": str(home.harness()),
            "name": self.adapter,
        }
        if self.owner:
            places |= {"adapter": str(self.owner.folder), "adapter_build": str(self.owner.build_folder)}
        values = {name: _filled(value, places) for name, value in self.settings.items()} | places
        return [_filled(word, values) for word in words]

    def companion(self, folder: str | Path) -> "Wrapper":
        """The program in this folder of the adapter's, whose manifest gets this column's name and settings."""
        return replace(
            self,
            name=f"{self.name}-{Path(folder).name}",
            manifest=manifest.read(self.folder / folder / PROGRAM_FILE),
            folder=self.folder / folder,
            variant=self.variant or Variant(self.adapter),
            user_settings=dict(zip(self.settings, self.fill(list(self.settings.values())), strict=True)),
            owner=self,
        )

    def why_missing(self) -> str | None:
        """Why this wrapper cannot be tested here, or None if it can."""
        for program in self.fill(self.manifest.programs):
            if not shutil.which(program):
                return f"there is no program {program!r}"
        if not self.probe:
            return None
        try:
            with processes.apart(os.environ, self.environment) as private:
                return processes.complaint(f"`{shlex.join(self.probe)}`", self.probe, private, PROBE_SECONDS)
        except OSError as error:
            return f"cannot run {self.probe[0]}: {error.strerror}"


def digest(text: str) -> str:
    return hashlib.sha256(os.fsencode(text)).hexdigest()[:12]


def _filled(text: str, values: dict[str, str]) -> str:
    return re.sub(r"\{(\w+)\}", lambda match: values.get(match[1], match[0]), text)
