"""The reproducer of an own check: its source without the other checks, and what runs it without clcompat."""

import re
from dataclasses import dataclass
from pathlib import Path

from clcompat import home, processes
from clcompat.repro import phrasebook
from clcompat.repro.failure import Failure
from clcompat.repro.phrasebook import Alone
from clcompat.repro.programs import Outcome, Program, first_lines, problems_in
from clcompat.repro.writing import Inexpressible
from clcompat.steps.replay import Setting
from clcompat.wrappers import own_checks
from clcompat.wrappers.own_checks import OwnCheck
from clcompat_reports.results.symptom import Symptom

OF_REFERENCES = ("leak", "over_release", "use_after_release")
OCLGRIND_REPORT = r"Invalid (read|write) of size|data race at|exceeds static array size|Work-group divergence"


@dataclass(kw_only=True)
class CheckProgram(Program):
    symptom: Symptom

    @property
    def verdict_by(self) -> str:
        if self.symptom.kind == "other":
            return "Only Oclgrind sees the fault, and reports it on standard error."
        if self.symptom.kind == "crash":
            return "It crashes when the fault shows."
        return super().verdict_by.partition(" 2 means")[0]

    def _judged(self, status: int, output: str, errors: str) -> Outcome:
        ending = processes.describe_exit(status)
        match self.symptom.kind:
            case "crash":
                shows, told = not 0 <= status < 128, errors
            case "other":
                shows, told = bool(re.search(OCLGRIND_REPORT, errors)), errors
            case kind if kind in OF_REFERENCES:
                told = problems_in(errors)
                shows = status == 1 and self.symptom.subject.rpartition(" ")[2] in errors
            case kind:
                opening = {"refused": "Expected success", "warning": "Expected no warning"}
                shows, told = status == 1 and opening.get(kind, f"For {self.symptom.subject}:") in output, output
        if shows:
            return Outcome(True, f"shows the fault: it {ending}", first_lines(told))
        if status == 0:
            return Outcome(False, "does not show the fault (exit 0)", first_lines(output))
        return Outcome(None, f"gives no verdict: it {ending}", first_lines(output + errors))


def check_program(failure: Failure, timeout: float) -> CheckProgram:
    """Raises Inexpressible."""
    wrapper, symptom = failure.wrapper, failure.result.symptoms[0]
    path = wrapper.folder / phrasebook.FILE_NAME
    book = phrasebook.read(path) if path.exists() else None
    if not (book and book.language and book.own_checks):
        raise Inexpressible(f"the adapter's {phrasebook.FILE_NAME} does not say how to run a check alone")
    if symptom.kind in ("wrong_call", "newer_call", "timeout"):
        raise Inexpressible("a check cannot see this symptom without clcompat")
    check = own_checks.of(wrapper)[failure.test.id]
    texts = _sources(check, book.own_checks)
    units = [name for name in texts if name.endswith(book.own_checks.suffix)]
    build = [part for word in wrapper.fill(book.own_checks.build) for part in (units if word == "{units}" else [word])]
    return CheckProgram(
        wrapper=wrapper,
        setting=Setting(failure.device, failure.test.profile, False, timeout),
        language=book.language,
        texts=texts,
        build=build,
        run=[*wrapper.fill(book.own_checks.run), *filter(None, check.request.values())],
        injections=check.entry.inject,
        variables=check.variables(wrapper) | ({"OCLGRIND_DATA_RACES": "1"} if symptom.kind == "other" else {}),
        fail_on="references" if symptom.kind in OF_REFERENCES else "program",
        symptom=symptom,
    )


def _sources(check: OwnCheck, alone: Alone) -> dict[str, str]:
    """The check's own file, and each other one whose name one of them mentions."""
    source = check.listed_in.with_suffix(alone.suffix)
    others = {_plain(name) for name in own_checks.names_in(check.listed_in)} - {_plain(check.request["check"])}
    cut = _without(others, source.read_text(), alone)
    beside = [*source.parent.iterdir(), *(home.adapters() / "check-kit").iterdir()]
    spare = [
        file for file in beside if file.suffix in (alone.suffix, ".hpp") and not file.with_suffix(".toml").exists()
    ]
    texts = {source.name: cut}
    while needed := [file for file in spare if file.name not in texts and _is_needed(file, alone, texts)]:
        texts |= {file.name: file.read_text() for file in needed}
    return texts


def _without(checks: set[str], text: str, alone: Alone) -> str:
    """One that is called by what remains must stay."""
    cut = re.sub(alone.check, lambda found: "" if _plain(found[1]) in checks else found[0], text)
    called = checks.intersection(map(_plain, re.findall(r"(?<![.\w])(\w+)\(", cut)))
    return _without(checks - called, text, alone) if called else cut


def _is_needed(file: Path, alone: Alone, texts: dict[str, str]) -> bool:
    mention = rf"(?m)^(#include \"|import |from ){re.escape(file.stem)}\b"
    return file.name == alone.main or any(re.search(mention, text) for text in texts.values())


def _plain(name: str) -> str:
    return name.replace("_", "").lower()
