"""A crate's API is the functions, inherent methods and its own traits' provided methods that rustdoc lists."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from clcompat.wrappers.wrapper import Wrapper
from reaching.meter import Overload, output_of
from reaching.native import Entered, NativeMeter

# Both the instrumentation and rustdoc's JSON are unstable features.
UNSTABLE = {"RUSTC_BOOTSTRAP": "1"}


class RustMeter(NativeMeter, tag="Rust", kw_only=True):
    crate: str

    def build_environment(self) -> dict[str, str]:
        flags = "-Zinstrument-mcount -Cforce-frame-pointers=yes"
        return UNSTABLE | {"RUSTFLAGS": flags, "CARGO_PROFILE_DEV_DEBUG": "line-tables-only"}

    def overloads(self, wrapper: Wrapper, log: Path) -> Iterator[Overload]:
        entered = Entered(wrapper, log)
        target = wrapper.build_folder / "documented"
        where = ("--manifest-path", wrapper.folder / "Cargo.toml", "--target-dir", target, "--package", self.crate)
        output_of("cargo", "rustdoc", *where, "--", "-Zunstable-options", "--output-format=json", variables=UNSTABLE)
        items = json.loads((target / "doc" / f"{self.crate}.json").read_text())["index"]
        for owner, members in _owners(items):
            for item in (items.get(str(member), {"inner": {}}) for member in members):
                if item["inner"].get("function", {}).get("has_body") and item["crate_id"] == 0:
                    span = item["span"]
                    file, first, last = wrapper.folder / span["filename"], span["begin"][0], span["end"][0]
                    called = entered.between(file, first, last)
                    yield Overload(f"{owner}::{item['name']}", f"{file.name}:{first}", called)


def _owners(items: dict[str, Any]) -> Iterator[tuple[str, list[int]]]:
    for item in items.values():
        [(kind, inner)] = item["inner"].items()
        if kind in ("module", "trait"):
            yield item["name"], inner["items"]
        elif kind == "impl" and not inner["trait"] and "resolved_path" in inner["for"]:
            yield inner["for"]["resolved_path"]["path"], inner["items"]
