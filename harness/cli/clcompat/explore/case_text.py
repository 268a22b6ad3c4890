"""Writes the steps of a shrunk sequence as a case for suites/."""

import json
from typing import Any

from clcompat.opencl.constants import status_name
from clcompat.steps import claims
from clcompat.steps.data import elements
from clcompat.steps.operations import OBJECT_KINDS
from clcompat.steps.shrinking import Reduced
from clcompat.steps.step import Json, Step
from clcompat_reports.results.symptom import Symptom
from clcompat_reports.text import one_line

# What every case finds ready.
FIXTURES = {"open_platform": "$platform", "open_device": "$device"}
INJECTION_FIELDS = ("call", "query", "skip", "times", "status")  # In the order of their declaration.
RULES = {
    claims.Returns: "wrapper.no-crash",
    claims.Fails: "wrapper.error-arrives",
    claims.Balances: "wrapper.balances-references",
    claims.MakesNoNewerCall: "wrapper.no-newer-call",
}


def case_text(reduced: Reduced, symptom: Symptom) -> str:
    claim, names = reduced.claim, _names(reduced.steps)
    traits = [f'rule("{RULES.get(type(claim), "wrapper.unchanged")}")']
    traits += [f"posing_as({json.dumps(reduced.setting.profile)})"] * bool(reduced.setting.profile)
    name = claim.focus(reduced.steps).op.title().replace("_", "")
    lines = ["Scene scene;"]
    for step in (step for step in reduced.steps if step.op not in FIXTURES or step.number == claim.step):
        action = f'scene.run(R"json({json.dumps(_with_names(step, names))})json")'
        lines.append(_judged(action, step, claim) if step.number == claim.step else _done(action, step))
    if isinstance(claim, claims.Balances):
        lines = ["context();", "{", *(f"  {line}" for line in lines), "}"]
        lines.append("expect_no_faults(calls().reference_faults());")
    return "\n".join(
        [
            f"// {one_line(symptom.sentence, 400)}.",
            '#include "api/case.hpp"',
            '#include "api/scene.hpp"',
            "",
            "namespace clcompat {",
            "",
            f"CASE(Explored, {name}, {', '.join(traits)}) {{",
            *(f"  {line}" for line in lines),
            "}",
            "",
            "}  // namespace clcompat",
            "",
        ]
    )


def _names(steps: list[Step]) -> dict[int, str]:
    return {made: FIXTURES.get(step.op, f"$made.{made}") for step in steps for made in step.makes}


def _with_names(step: Step, names: dict[int, str]) -> Json:
    def named(value: Any) -> Any:
        return list(map(named, value)) if isinstance(value, list) else names.get(value, value)

    def in_part(part: Json) -> Json:
        return {key: named(value) if key in OBJECT_KINDS else value for key, value in part.items()}

    request = dict(step.request)
    for key, value in step.request.items():
        if key in ("args", "headers"):
            request[key] = list(map(in_part, value))
        elif key == "arg":
            request[key] = in_part(value)
        elif key in step.operation.types and step.operation.types[key].name in OBJECT_KINDS:
            request[key] = named(value)
    return request


def _attempt(action: str, step: Step) -> str:
    injections = [
        "{" + ", ".join(f".{key} = {json.dumps(each[key])}" for key in INJECTION_FIELDS if key in each) + "}"
        for each in step.injections
    ]
    return f"attempt_with({{{', '.join(injections)}}}, [&] {{ {action}; }})" if injections else f"TRY({action})"


def _done(action: str, step: Step) -> str:
    return f"{action if step.succeeded and not step.injections else _attempt(action, step)};"


def _judged(action: str, step: Step, claim: claims.Claim) -> str:
    match claim:
        case claims.Fails(codes=codes):
            matcher = f"FailsWith({status_name(codes[0])})" if codes else "Fails()"
            return f"EXPECT_THAT({_attempt(action, step)}, {matcher});"
        case claims.MakesNoNewerCall():
            return f"expect_no_newer_call({_attempt(action, step)}.calls);"
        case claims.Gives():
            return f"EXPECT_THAT({_element(action, step, claim)}, {_matcher(claim)});"
        case claims.Succeeds():
            return f"EXPECT_THAT({_attempt(action, step)}, Succeeds());"
    return f"{_attempt(action, step)};"


def _element(action: str, step: Step, claim: claims.Gives) -> str:
    """As `claims.comparable` sees the value."""
    if claim.element is None:
        return action + (".get<std::string>()" if isinstance(claim.value, str) else ".get<std::int64_t>()")
    if not isinstance(step.value, str):
        return f"{action}.at({claim.element}).get<std::int64_t>()"
    kind = "std::int32_t" if elements(bytes.fromhex(step.value)).size > 1 else "std::uint8_t"
    return f"values_of<{kind}>(from_hex({action}.get<std::string>())).at({claim.element})"


def _matcher(claim: claims.Gives) -> str:
    return f"testing::{'HasSubstr' if claim.is_part else 'Ne' if claim.is_wrong else 'Eq'}({json.dumps(claim.value)})"
