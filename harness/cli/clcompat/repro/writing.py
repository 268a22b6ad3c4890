"""Writes steps and a claim as a program, by a wrapper's phrasebook."""

import os
import re
import struct
from collections import Counter
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any, Literal, NoReturn

import jinja2

from clcompat.opencl.constants import GROUPS, QUERIES, names_of, status_name
from clcompat.opencl.opencl_c import Parameter, read_source
from clcompat.repro import layout, values
from clcompat.repro.phrasebook import Phrasebook
from clcompat.repro.values import Constant, Data, Items, Lazy, Text, Thing
from clcompat.steps import claims
from clcompat.steps.operations import OBJECT_KINDS
from clcompat.steps.step import Json, Step
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError

_JINJA = jinja2.Environment("<%", "%>", "${", "}", "<#", "#>", trim_blocks=True, undefined=jinja2.StrictUndefined)
_template = cache(_JINJA.from_string)
# `pipe` is a function of the C library.
_STEMS = {"create_sub_buffer": "sub_buffer", "create_sub_devices": "sub_device", "create_pipe": "packets"}
_PARAGRAPHS = ("create_program", "create_built_program", "write_file")


class Inexpressible(Exception):
    """The phrasebook has no way to say a step. The text completes "it cannot write"."""


@dataclass(frozen=True)
class Plan:
    steps: list[Step]
    claim: claims.Claim
    opencl_version: int  # The lower of the device's and the platform's, as posed.
    hang_seconds: int
    wrapper_version: str = ""

    @property
    def focus(self) -> Step:
        return self.claim.focus(self.steps)

    @property
    def asks_for_log(self) -> bool:
        planted = any(each["call"] == "clGetProgramBuildInfo" for each in self.focus.injections)
        return self.focus.operation.builds and (planted or getattr(self.claim, "in_log", False))

    @property
    def only_compiles(self) -> bool:
        """Compiling is then the step in question, and the compiler's exit status the verdict."""
        return self.focus.op == "compile_header" or self.focus.failure.get("type") == "compiler"


@dataclass
class Code:
    """One step. In a line's text, the first two characters of each row say where it goes."""

    preparation: list[str] = field(default_factory=list)  # "^ ": host data and the like, which cannot fail
    statements: list[str] = field(default_factory=list)
    afterwards: list[str] = field(default_factory=list)  # "~ "
    value: str = ""  # "= ": an expression


class Writer:
    def __init__(self, plan: Plan, wrapper: Wrapper, book: Phrasebook) -> None:
        if book.language is None:
            raise UserError(f"the phrasebook of {wrapper.name} extends no language")
        self.plan, self.wrapper, self.book, self.language = plan, wrapper, book, book.language
        self.codes: dict[int, Code] = {}
        self._things: dict[int, Thing] = {}
        self._sources: dict[str, str] = {}
        self._names: Counter[str] = Counter()
        self._code = Code()
        self._scope: dict[str, Any] = {}
        self._text = partial(Text, literal=values.STRINGS[self.language.strings])
        files = sorted({os.path.normpath(step["path"]) for step in plan.steps if step.op == "write_file"})
        statuses = {0, *getattr(plan.claim, "codes", ()), *(call.status for step in plan.steps for call in step.calls)}
        self._shared: dict[str, Any] = {
            **{name: Lazy(partial(self.render, part)) for name, part in book.parts.items()},
            **{"plan": plan, "claim": plan.claim, "variant": wrapper.adapter, "setting": self._setting},
            **{"Items": Items, "text": self._text, "status_name": status_name, "parameters": self._parameters},
            **{"prepare": self._prepare, "cannot": _cannot},
            "first": lambda kind: next(thing for thing in self._things.values() if thing.kind == kind),
            "statuses": [name for name in map(status_name, sorted(statuses, reverse=True)) if name[0] == "C"],
            "files": files,
            "folders": sorted({path[: slash.start()] for path in files for slash in re.finditer("/", path)}),
            "operations": {step.op for step in plan.steps},
        }

    def render(self, template: str, **more: Any) -> str:
        try:
            return _template(template).render(self._shared | self._scope | more).strip("\n")
        except jinja2.TemplateError as error:
            raise UserError(f"the phrasebook of {self.wrapper.name}: {error}, in {template[:80]!r}") from None

    def command(self, name: Literal["build", "run"]) -> list[str]:
        return list(filter(None, map(self.render, self.book.commands.get(name, []))))

    def files(self) -> dict[str, str]:
        """The program comes first."""
        rows, condition = ([], "") if self.plan.only_compiles else self._body()
        body = "\n".join(layout.laid_out(rows, self.language.indent))
        sources = {name: self._text(source) for source, name in self._sources.items()}
        self._scope = {"body": body, "condition": condition, "sources": sources}
        return {name: self._whole(template) for name, template in self.book.files.items()}

    def _whole(self, template: str) -> str:
        """With each helper and import whose pattern the rest of the text holds, be it another helper."""
        text, before = "", None
        while text != before:
            wanted = {
                name: [self.render(part) for pattern, part in table.items() if re.search(pattern, text)]
                for name, table in (("helpers", self.book.helpers), ("imports", self.book.imports))
            }
            before, text = text, self.render(template, **wanted) + "\n"
        return text

    def _body(self) -> tuple[list[str], str]:
        rows: list[str] = []
        claim, previous = self.plan.claim, ""
        for step in self.plan.steps:
            code = self.codes[step.number] = self._translate(step)
            rows += [""] * (step.number == claim.step or (step.op in _PARAGRAPHS and previous not in _PARAGRAPHS))
            rows += code.preparation + self._rows("announce") * (step.number == claim.step)
            rows += self._rows("attempt", code.statements) if self._scope["attempting"] else code.statements
            rows += code.afterwards
            previous = step.op
        kinds = (kind.__name__ for kind in type(claim).__mro__ if kind.__name__ in self.book.verdicts)
        template = self.book.verdicts[next(kinds, "") or _cannot(f"a check for {claim.expected}")]
        self._scope = {"value": self.codes[claim.step].value, "attempting": False, "new": _Fresh(self._names)}
        verdict = self._sorted(self.render(template))
        ended = {step.ends for step in self.plan.steps}
        living = [thing for number, thing in reversed(self._things.items()) if number not in ended]
        return rows + verdict.statements + self._rows("tidy_up", living), verdict.value

    def _rows(self, part: str, it: object = None) -> list[str]:
        return self.render(self.book.parts.get(part, ""), it=it).splitlines()

    def _translate(self, step: Step) -> Code:
        line = self.book.line_for(step.op, step.form) or _cannot(f"{step.op} in the form '{step.form}'")
        claim = self.plan.claim
        gives_value = isinstance(claim, claims.Gives) and not step.failure
        self._code = Code()
        self._scope = scope = {"step": step, "op": step.op, "form": step.form, "new": _Fresh(self._names)}
        scope["attempting"] = bool(step.failure) or (step.number in claim.observed_steps and not gives_value)
        scope["result"] = result = Data(
            bytes.fromhex(step.get("data") or "00" * min(step.get("size", 0), 1 << 24)),
            partial(self._declare, "result"),
        )
        types = step.operation.types
        for key, declared in sorted(types.items(), key=lambda item: item[1].is_new):
            convert = partial(self._value, key, declared.name)
            if declared.is_new and step.get(key) in step.makes:
                self._make(step, key, declared.name)
            scope[key] = (
                Items(map(convert, step.get(key, []))) if declared.length is not None else convert(step.get(key))
            )
        if "numbers" in step:
            scope["numbers"] = Data(
                struct.pack(f"{len(step['numbers'])}i", *step["numbers"]), partial(self._declare, "numbers")
            )
        scope["joined"] = self._text(" ".join(step.get("options", [])))
        code = self._sorted(self.render(line))
        code.value = code.value or (self.render(self.book.parts["contents"], it=result) if result.name else "")
        if "host" in step and step["host"] in step.makes:
            self._things[step["host"]].name = code.value
        return code

    def _sorted(self, text: str) -> Code:
        code = self._code = Code(self._code.preparation if "step" in self._scope else [])
        for row in filter(str.strip, text.splitlines()):
            if row.startswith("= "):
                code.value = row[2:]
            elif row.startswith(("^ ", "~ ")):
                (code.preparation if row[0] == "^" else code.afterwards).append(row[2:])
            else:
                code.statements += self.render(
                    self.book.parts.get("statement", "${it}"), it=row, more=code.statements
                ).splitlines()
        return code

    def _make(self, step: Step, key: str, kind: str) -> None:
        stem = key if key != "id" else _STEMS.get(step.op, kind)
        if kind == "object":
            kind = self._scope["object"].kind if step.op == "duplicate" else QUERIES[step["name"]].of
            stem = f"{'same' if step.op == 'duplicate' else 'its'}_{kind}"
        self._things[step[key]] = Thing(_Fresh(self._names)[stem], kind, self._scope)

    def _value(self, key: str, kind: str, given: Any) -> Any:
        if given is None:
            return None
        if kind in OBJECT_KINDS:
            return self._things[given]
        if kind in GROUPS:
            names = names_of(given, kind)
            return Constant(names, lambda: self.render(self.book.parts["constant"], it=names, more=kind))
        match kind:
            case "bytes":
                return Data(bytes.fromhex(given), partial(self._declare, key))
            case "text":
                return self._text(given)
            case "source":
                return self._text(given, declare=self._name_of_source)
            case "header":
                return {"name": self._text(given["name"]), "program": self._things[given["program"]]}
            case "image_format":
                return Items(map(partial(self._value, key), ("channel_order", "channel_type"), given))
            case "argument":
                return self._argument(given)
        return Items(given) if kind == "shape" else given

    def _argument(self, given: Json) -> Json:
        kind = next(key for key in given if key not in ("offset", "type"))
        if kind == "value":
            data = self._value("value", "bytes", given[kind])
            return given | {"kind": kind, "data": data, "numbers": values.numbers_of(given["type"], data.octets)}
        return given | {
            "kind": "null" if given[kind] is None else kind,
            "thing": kind != "local" and self._things.get(given[kind]),
        }

    def _prepare(self, row: str) -> str:
        self._code.preparation.append(row)
        return ""

    def _declare(self, stem: str, data: Data) -> str:
        name = _Fresh(self._names)[stem]
        self._code.preparation += self.render(self.book.parts["array"], it=name, more=data.elements).splitlines()
        return name

    def _name_of_source(self, source: str) -> str:
        if source not in self._sources:
            self._sources[source] = _Fresh(self._names)["source"].upper()
        return self._sources[source]

    def _setting(self, name: str) -> str:
        return self.wrapper.fill([f"{{{name}}}"])[0]

    def _parameters(self, kernel: str) -> list[Parameter]:
        """As a user reads them in the source."""
        sources = (step["source"] for step in self.plan.steps if isinstance(step.get("source"), str))
        return next(filter(None, (read_source(source).parameters(kernel) for source in sources)), [])


class _Fresh(dict[str, str]):
    """A name for each stem that no other step has."""

    def __init__(self, taken: Counter[str]) -> None:
        self._taken = taken

    def __missing__(self, stem: str) -> str:
        self._taken[stem] += 1
        return self.setdefault(stem, stem + (str(self._taken[stem]) if self._taken[stem] > 1 else ""))


def _cannot(what: str) -> NoReturn:
    raise Inexpressible(what)
