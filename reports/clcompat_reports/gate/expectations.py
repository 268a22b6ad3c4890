"""What the baseline says of a result: the findings and skips that it accepts, and what it was made on."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from clcompat_reports.gate.scopes import Scopes, names_version
from clcompat_reports.results.model import FAILURES, CellKey, Result, Run
from clcompat_reports.results.policy import Accepted, FindingRecord, Known, Scope, glob_matcher

TOO_OLD = "the device is too old to pose"


def skip_reason(result: Result) -> str:
    reason = result.message.partition("\n")[0].strip() or "no reason given"
    # A device's age is one reason, whichever profile it rules out.
    return TOO_OLD if reason.startswith(TOO_OLD) else reason


def is_by_design(skip: Result, controls: set[str]) -> bool:
    """What the control has no form for is fixed by clcompat, and would only lengthen every baseline."""
    return skip.wrapper in controls and skip.lack in ("wrapper", "adapter")


class Expectations:
    def __init__(self, run: Run, scopes: Scopes) -> None:
        self._policy = policy = run.policy
        self._scopes = scopes
        self._controls = {wrapper.id for wrapper in run.wrappers if wrapper.control}
        self._own = {record.id for record in policy.own}
        self._listed = {name.lower(): accepted for name, accepted in policy.accepted.items()}
        self._is_listed = glob_matcher(policy.accepted)
        self._skips = {reason.strip().lower(): skip for reason, skip in policy.skips.items()}
        self._observed = Counter((one.wrapper, one.device, skip_reason(one)) for one in run.results if one.observed)
        self._entries: dict[str, list[tuple[Known, set[CellKey]]]] = defaultdict(list)
        for entry in policy.known:
            cells = scopes.cells(entry)
            for test in scopes.tests(entry.tests):
                self._entries[test].append((entry, cells))
        self._covers: list[Scope] = [one for one in policy.covers if not one.unavailable]
        self._covers += [scopes.in_any_version(one) for one in policy.made_on if not one.unavailable]
        patterns = [pattern for covers in policy.made_on for pattern in covers.drivers]
        # For each device whose driver the baseline knows only in other versions, the patterns of those.
        self.stand_ins = {
            device.id: kin
            for device in run.devices
            if (kin := [one for one in patterns if names_version(one.partition(" ")[0], device.driver, "")])
            and not any(names_version(one, device.driver, device.driver_version) for one in kin)
        }

    def listing(self, record: FindingRecord) -> Accepted | None:
        """The entry that has the very id."""
        return next(iter(self._listed.get(record.id.lower(), ())), None)

    def requires(self, record: FindingRecord, result: Result) -> bool:
        """Whether the baseline is out of date if the result does not show the finding."""
        named = record.id in self._own or self.listing(record) is not None
        return named and not record.varies and result.device not in self.stand_ins and self.accepts(record, result)

    def accepts(self, record: FindingRecord, result: Result) -> bool:
        if self._policy.baseline == "shipped" or record.id in self._own:
            return True
        if listings := self._listed.get(record.id.lower()):
            return not all(self._scopes.holds(listing.absent, result) for listing in listings)
        return bool(self._is_listed(record.id)) or self._could_not_be_seen(record, result)

    def _could_not_be_seen(self, record: FindingRecord, result: Result) -> bool:
        """The device stands in for a version of its driver that is not on record as showing the finding."""
        patterns = self.stand_ins.get(result.device, [])
        seen = (label.partition(" ")[::2] for label in record.drivers)
        here = self._scopes.devices(Scope(drivers=record.drivers))
        return (
            bool(patterns)
            and result.device in here
            and not any(names_version(pattern, *label) for label in seen for pattern in patterns)
        )

    def covers(self, result: Result) -> bool:
        return self._policy.baseline == "own" and self._scopes.holds(self._covers, result)

    def accepts_skip(self, result: Result) -> bool:
        if is_by_design(result, self._controls) or any("skip" in entry.outcome for entry in self.entries(result)):
            return True
        reason = skip_reason(result)
        times = self._observed[result.wrapper, result.device, reason]
        skips = self._skips.get(reason.lower(), ())
        return self._scopes.holds((skip for skip in skips if skip.most is None or times <= skip.most), result)

    def entries(self, result: Result) -> Iterator[Known]:
        """The entries of format 1 that speak of this result."""
        for entry, cells in self._entries.get(result.test, ()):
            if (result.wrapper, result.device) in cells:
                # An entry that names no wrapper is about a driver, and must not hide a wrapper's fault.
                about_driver = result.blame == "driver" or result.wrapper in self._controls
                if entry.names_wrappers or about_driver or FAILURES.isdisjoint(entry.outcome):
                    yield entry
