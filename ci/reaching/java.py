"""A jar's API is the public methods and constructors of its public classes."""

import re
import zipfile
from collections.abc import Iterator
from pathlib import Path

from clcompat.wrappers.wrapper import Wrapper
from reaching.meter import Meter, Overload, lines_of, output_of


class JavaMeter(Meter, tag="Java", kw_only=True):
    jar: str
    package: str

    def start(self, wrapper: Wrapper, log: Path) -> dict[str, str]:
        """The machine compiles each method of the package at its first call, and logs that."""
        only = [f"-XX:CompileCommand={command},{self.package}.*::*" for command in ("compileonly", "dontinline")]
        logging = f"'-Xlog:jit+compilation=debug:file=\"{log}/compiled-%p\":none:filecount=0'"
        return {"JAVA_TOOL_OPTIONS": " ".join(["-Xcomp", "-XX:CompileCommand=quiet", *only, logging])}

    def overloads(self, wrapper: Wrapper, log: Path) -> Iterator[Overload]:
        called = set(re.findall(r"\S+::\S+", "\n".join(lines_of(log, "compiled-*"))))
        [jar] = wrapper.fill([self.jar])
        with zipfile.ZipFile(jar) as archive:
            classes = [name.removesuffix(".class") for name in archive.namelist() if name.endswith(".class")]
        listing = output_of("javap", "-public", "-cp", jar, *classes)
        for owner, body in re.findall(r"^public (?:\w+ )*class ([\w.$]+).*\n((?:  .*\n)*)", listing, re.M):
            # The log does not tell overloads apart.
            for method in set(re.findall(r"([\w.$]+)\(", body)):
                name = f"{owner}::{'<init>' if method == owner else method}"
                yield Overload(name.removeprefix(f"{self.package}."), "", name in called)
