"""A C++ wrapper's API is the public functions that Doxygen finds defined in its headers."""

import functools
import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from reaching.meter import Overload, output_of
from reaching.native import Entered, NativeMeter

INTERNAL = "NOT-FOR-USERS"


class CppMeter(NativeMeter, tag="C++", kw_only=True):
    headers: str  # A file or a folder
    namespace: str
    macros: tuple[str, ...] = ()

    def build_environment(self) -> dict[str, str]:
        # Given DWARF 5, addr2line 2.40 takes a unit's first header for its source.
        flags = "-gdwarf-4 -g1 -finstrument-functions -finstrument-functions-exclude-file-list=include/c++/,nlohmann/"
        return {"CXXFLAGS": flags}

    def overloads(self, wrapper: Wrapper, log: Path) -> Iterator[Overload]:
        entered = Entered(wrapper, log)
        for compound in self._compounds(wrapper.fill([self.headers])[0], log):
            scope = f"{compound.findtext('compoundname', '').partition('<')[0]}::"
            if not scope.startswith(f"{self.namespace}::") or compound.get("prot", "public") != "public":
                continue
            for member in compound.iterfind("sectiondef/memberdef[@kind='function'][@prot='public']"):
                name, place = member.findtext("name", ""), next(member.iter("location")).attrib
                # A deleted or defaulted function has no body to enter.
                if name.startswith("~") or int(place.get("bodyend", -1)) < 0 or _is_internal(member):
                    continue
                file, first, last = Path(place["bodyfile"]), int(place["bodystart"]), int(place["bodyend"])
                public = scope.removeprefix(f"{self.namespace}::") + name
                if self.counts(public) and re.split(r"\W", name)[0] not in _lines_of(file)[first - 1]:
                    raise UserError(f"Doxygen places {public} at {file}:{first}, where it is not")
                yield Overload(public, f"{file.name}:{first}", entered.between(file, first, last))

    def _compounds(self, headers: str, log: Path) -> Iterator[ElementTree.Element]:
        settings = {
            "INPUT": f'"{headers}"',
            "OUTPUT_DIRECTORY": f'"{log}"',
            "STRIP_FROM_PATH": "/nothing",
            "PREDEFINED": " ".join(f'"{macro}"' for macro in self.macros),
            # If it expands the headers' own macros, Doxygen loses count of the lines.
            **dict.fromkeys(("MACRO_EXPANSION", "EXPAND_ONLY_PREDEF"), "YES"),
            **dict.fromkeys(("RECURSIVE", "EXTRACT_ALL", "GENERATE_XML", "QUIET"), "YES"),
            **dict.fromkeys(("GENERATE_HTML", "GENERATE_LATEX", "XML_PROGRAMLISTING", "WARNINGS"), "NO"),
            "ALIASES": f"internal_={INTERNAL}",
        }
        output_of("doxygen", "-", text="\n".join(f"{key} = {value}" for key, value in settings.items()))
        for file in (log / "xml").glob("*.xml"):
            yield from ElementTree.parse(file).iterfind("compounddef")


@functools.cache
def _lines_of(file: Path) -> list[str]:
    return file.read_text(errors="replace").split("\n")


def _is_internal(member: ElementTree.Element) -> bool:
    """Boost marks such a function `\\internal_`."""
    return INTERNAL in "".join(member.itertext())
