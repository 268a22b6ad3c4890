"""Turns the gate's options into a policy."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from msgspec.structs import replace

from clcompat_reports.errors import UserError
from clcompat_reports.gate.baseline_file import Baseline, read_baseline
from clcompat_reports.gate.commands import portable
from clcompat_reports.options import SWITCHES
from clcompat_reports.results.policy import FindingRecord, Policy


@dataclass(frozen=True)
class GateSettings:
    """The options of `add_gate_arguments`. None is one that was not given."""

    baseline: list[Path] | None = None
    shipped_baseline: bool = False
    no_baseline: bool = False
    gate_drivers: bool | None = None
    gate_recommended: bool | None = None
    gate_flaky: bool | None = None


def policy_from(asked: GateSettings, shipped: list[FindingRecord], recorded: Policy | None = None) -> Policy:
    """What the options ask for. Where they are silent, the recorded policy holds, or else the shipped baseline."""
    shipped = with_those_of(recorded, shipped)
    if asked.baseline:
        policy = own_policy(asked.baseline, shipped)
    elif asked.no_baseline:
        policy = Policy(shipped=shipped)
    elif asked.shipped_baseline or recorded is None:
        policy = Policy(baseline="shipped", shipped=shipped)
    else:
        policy = recorded
    switches = {}
    for name in (f"gate_{switch}" for switch in SWITCHES):
        chosen = getattr(asked, name)
        switches[name] = getattr(recorded or policy, name) if chosen is None else chosen
    return replace(policy, **switches)


def common_policy(policies: Sequence[tuple[Path, Policy]], shipped: list[FindingRecord]) -> Policy:
    """The one policy of runs that are merged. They may come from other machines, and other releases of clcompat."""

    def essence(policy: Policy) -> Policy:
        bare = replace(policy, files=[], shipped=[])
        return replace(bare, known=[]) if policy.baseline == "shipped" else bare

    (first_path, first), *others = policies
    for path, policy in others:
        if essence(policy) != essence(first):
            raise UserError(
                f"{first_path} and {path} were judged differently; "
                "choose with --baseline FILE, --shipped-baseline or --no-baseline, and any --gate options"
            )
    if all((policy.shipped, policy.known) == (first.shipped, first.known) for _, policy in others):
        return first
    for _, policy in policies:
        shipped = with_those_of(policy, shipped)
    return replace(essence(first), files=first.files, shipped=shipped)


def with_those_of(recorded: Policy | None, shipped: list[FindingRecord]) -> list[FindingRecord]:
    """With the findings of adapters that are kept elsewhere, which only a run's results know."""
    families = {record.id.partition("/")[0] for record in shipped}
    return shipped + [one for one in (recorded.shipped if recorded else []) if one.id.partition("/")[0] not in families]


def own_policy(paths: list[Path], shipped: list[FindingRecord]) -> Policy:
    return replace(policy_of([read_baseline(path) for path in paths], shipped), files=list(map(portable, paths)))


def policy_of(baselines: list[Baseline], shipped: list[FindingRecord]) -> Policy:
    policy = Policy(baseline="own", shipped=shipped)
    for baseline in baselines:
        (policy.covers if baseline.format == 1 else policy.made_on).extend(baseline.covers)
        policy.known += baseline.known
        policy.own += baseline.findings
        for name, accepted in baseline.accepted.items():
            policy.accepted.setdefault(name, []).append(accepted)
        for reason, skip in baseline.skips.items():
            policy.skips.setdefault(reason, []).append(skip)
    return policy
