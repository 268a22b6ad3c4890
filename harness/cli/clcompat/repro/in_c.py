"""The control's program. It makes other calls than the wrapper did, and has no exceptions, messages or warnings."""

import re
from collections import Counter
from dataclasses import replace

from clcompat.opencl.constants import GROUPS
from clcompat.repro.injections import Counts, Key, times_applied
from clcompat.repro.writing import Plan, Writer
from clcompat.steps import claims


def calls_written(writer: Writer) -> Counts:
    writer.files()
    counts = {step.number: Counter[Key]() for step in writer.plan.steps}
    for number, code in writer.codes.items():
        for row in code.statements:
            queries = [GROUPS["query"][word] for word in re.findall(r"\w+", row) if word in GROUPS["query"]]
            for function in re.findall(r"\b(cl[A-Z]\w+)\(", row)[:1]:
                counts[number].update((function, query) for query in [None, *queries])
    return counts


def restated(plan: Plan, counts: Counts) -> Plan:
    """C may not even make the call that fails in the wrapper."""
    claim, step = plan.claim, plan.focus
    failing = [each for each in step.injections if each.get("action", "fail").startswith("fail")]
    failing = [each for each in failing if each["call"] != "clGetProgramBuildInfo" or not plan.asks_for_log]
    match claim:
        case claims.Succeeds() | claims.Returns() | claims.OfCalls() | claims.Mentions(in_log=True):
            return plan
        case claims.Gives() if not step.failure:
            return plan
        case claims.Fails() if not failing:
            return plan
    injected = tuple(each["status"] for each in failing if times_applied(each, counts[claim.step]))
    refused = [call.status for call in step.calls if call.status and not failing]
    codes = injected or tuple({step.failure.get("code", 0)} & set(refused))
    return replace(plan, claim=claims.Fails(claim.step, codes) if codes else claims.Succeeds(claim.step))
