"""Packs a judgement for the page's script: one character for each result, and each distinct text once."""

from collections import defaultdict
from typing import Final, Generic, TypeVar

from clcompat_reports.gate.changes import Comparison
from clcompat_reports.gate.judgement import Finding, Judgement
from clcompat_reports.gate.verdicts import Judge
from clcompat_reports.render import wording
from clcompat_reports.results.model import Result, ResultKey
from clcompat_reports.text import printable, shorten

TEXT_BUDGET: Final = 5_000_000
_REASONS: Final = 2000  # A flood of findings must leave some of the budget to their messages.
_LEFT_OUT: Final = "Left out to keep this page small: see results.json."
_FIRST_CODE: Final = ord("A")  # The script reads "." as a test that did not run.

_Item = TypeVar("_Item")


class _Table(dict[_Item, int], Generic[_Item]):
    """Numbers distinct items in the order of their first look-up."""

    def __missing__(self, item: _Item) -> int:
        self[item] = number = len(self)
        return number


class _Texts(_Table[str]):
    def __init__(self) -> None:
        super().__init__({"": 0, _LEFT_OUT: 1})
        self.left = TEXT_BUDGET

    def __missing__(self, item: str) -> int:
        # The page's JSON spends six bytes on each character that could end a script.
        self.left -= len(item.encode()) + 5 * sum(map(item.count, "<>&'\"\\\n")) + 10
        return super().__missing__(item) if self.left >= 0 else self[_LEFT_OUT]


def web_link(address: str) -> str:
    """The address, if it is safe to follow."""
    return address if address.startswith(("https://", "http://")) else ""


def _title(finding: Finding, judgement: Judgement) -> str:
    facts = "; ".join(wording.facts(finding, judgement.run))
    return f"{wording.whose(finding)}: {finding.reason}" + f" ({facts})" * bool(facts)


def page_data(judgement: Judgement, comparison: Comparison | None) -> dict[str, object]:
    run = judgement.run
    judge = Judge(run)
    tests = run.tests_for(*run.wrappers)
    test_at = {test.id: index for index, test in enumerate(tests)}
    cell_at = {cell: index for index, cell in enumerate(run.versions())}
    codes = [["."] * len(tests) for _ in cell_at]
    detail_of: list[dict[int, int]] = [{} for _ in cell_at]
    kinds: _Table[tuple[object, ...]] = _Table()
    details: _Table[tuple[object, ...]] = _Table()
    texts = _Texts()
    reasons = [texts[_title(finding, judgement)] for finding in judgement.findings[:_REASONS]]
    numbers: dict[ResultKey, list[int]] = defaultdict(list)
    for number, finding in enumerate(judgement.findings):
        for result in finding.results + finding.echoes:
            numbers[result.key].append(number)

    def pack(result: Result, message: int) -> None:
        findings = tuple(numbers.get(result.key, ()))
        level = judge.level(result, judgement.findings[findings[0]].record if findings else None)
        cell, test = cell_at[result.wrapper, result.device], test_at[result.test]
        kind = kinds[result.outcome, result.blame, level, result.simulated, result.lack, result.rerun]
        codes[cell][test] = chr(_FIRST_CODE + kind)
        if result.message or findings:
            wanted = result.calls if findings else []
            calls = tuple(texts[call] for call in (wanted if texts.left > 0 else [_LEFT_OUT] * bool(wanted)))
            texts.left -= 7 * len(calls)
            detail_of[cell][test] = details[message, findings, calls]

    # Findings before the rest, and all messages before any calls, so that what the budget leaves out matters least.
    failures = {one.key: one for finding in judgement.findings for one in finding.results + finding.echoes}
    ordered = [*failures.values(), *(result for result in run.results if result.key not in failures)]
    messages = [texts[shorten(result.message, 4000)] for result in ordered]
    for result, message in zip(ordered, messages, strict=True):
        pack(result, message)

    before: dict[int, dict[int, str]] = defaultdict(dict)
    for change in comparison.changes if comparison else ():
        for old, new in change.pairs:
            before[cell_at[new.wrapper, new.device]][test_at[new.test]] = old.outcome
    return {
        "wrappers": [{"id": printable(wrapper.id), "control": wrapper.control} for wrapper in run.wrappers],
        "devices": [printable(device.id) for device in run.devices],
        "rules": {
            name: {"level": rule.level, "says": printable(rule.says), "link": web_link(rule.link)}
            for name, rule in run.rules.items()
        },
        "tests": [
            (printable(test.id), printable(test.suite), test.rules, test.profile, test.scenario) for test in tests
        ],
        "kinds": list(kinds),
        "codes": ["".join(row) for row in codes],
        "detailOf": detail_of,
        "details": list(details),
        "texts": [printable(text) for text in texts],
        "findings": len(judgement.findings),
        "reasons": reasons,
        "before": before,
        "reruns": [judgement.commands.rerun_in(*cell) for cell in cell_at],
    }
