"""What an examination comes to."""

from collections import Counter
from dataclasses import dataclass, field
from functools import cached_property

from clcompat.opencl.calls import Call, DeviceFacts, describe
from clcompat.trace.diagnosis.explanation import Explanation
from clcompat.trace.places import Site
from clcompat.trace.records import Process
from clcompat.trace.replay.slicing import Slice
from clcompat.trace.watching import Run
from clcompat_reports.results.policy import FindingRecord

MOST_REMARKS = 2_000
MOST_SHOWN = 30


@dataclass
class Remark:
    title: str
    explanation: Explanation
    process: Process
    call: Call | None = None
    serious: bool = True
    is_ending: bool = False  # a crash or a hang
    device: DeviceFacts | None = None
    times: int = 1
    latest: int = 0  # the number of the last call that it was found in
    site_numbers: dict[int, None] = field(default_factory=dict)  # of every time
    replay: Slice | None = None

    @cached_property
    def sites(self) -> list[Site]:
        return self.process.sites.find(self.site_numbers)

    @property
    def is_failed_call(self) -> bool:
        """The program was told of it, and may have expected it."""
        return bool(self.call and self.call.failed and not self.is_ending)

    @cached_property
    def known(self) -> FindingRecord | None:
        from clcompat.trace.diagnosis.known import known_finding

        if self.call and self.call.injected:
            return None
        problem = "\n".join([self.title, *self.explanation[:3]])
        call = describe(self.call) if self.call else ""
        return known_finding(problem, call, next(iter(self.sites), Site()), self.device)


@dataclass
class Examination:
    run: Run
    thorough: bool = False
    remarks: list[Remark] = field(default_factory=list)
    calls: int = 0
    launches: Counter[DeviceFacts | None] = field(default_factory=Counter)
    reads: int = 0
    devices: dict[DeviceFacts, None] = field(default_factory=dict)
    queued_on: dict[str, None] = field(default_factory=dict)  # names of devices
    failed_probes: Counter[str] = field(default_factory=Counter)  # by function
    counted_notes: int = 0  # problems that are so only by --strict
    injected: bool = False  # some call was
    too_new: bool = False
    wrong_references: bool = False  # an object was leaked, or used after its last release
    leaks_judged: bool = True
    calls_unseen: bool = False
    beyond_host: bool = False  # a call failed for what the real device lacks of the profile
    data_limit_reached: bool = False
    uncounted: int = 0  # remarks that there was no room to keep
    limits: list[str] = field(default_factory=list)  # what could not be examined
    last_test: str = ""
    whole: Slice | None = None  # the replay of a run with no remark to cut it down to

    def count_notes_as_problems(self) -> None:
        self.counted_notes = len(self.remarks) - len(self.problems)
        for remark in self.remarks:
            remark.serious = True

    @property
    def undecided(self) -> bool:
        """Whether "no problem" would mislead."""
        return self.calls_unseen or self.beyond_host

    @property
    def problems(self) -> list[Remark]:
        return [remark for remark in self.remarks if remark.serious]

    @property
    def shown(self) -> list[Remark]:
        """Failed calls give way, since a test suite provokes them by the hundred."""
        kept = {id(remark) for remark in sorted(self.remarks, key=lambda each: each.is_failed_call)[:MOST_SHOWN]}
        return [remark for remark in self.remarks if id(remark) in kept]
