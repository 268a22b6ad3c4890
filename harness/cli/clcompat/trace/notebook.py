"""What is known of one process so far, and the remarks on it, each made once."""

import re
from collections.abc import Hashable, Iterable

from clcompat.opencl.calls import Call
from clcompat.opencl.objects import Objects
from clcompat.trace.diagnosis.data_flow import DataFlow
from clcompat.trace.diagnosis.explanation import Explanation, Hazard
from clcompat.trace.probes import FailedProbes
from clcompat.trace.records import Process
from clcompat.trace.remarks import MOST_REMARKS, Examination, Remark
from clcompat.trace.replay.slicing import Slicer


class Notebook:
    def __init__(
        self, examination: Examination, process: Process, slicer: Slicer | None, strict_references: bool
    ) -> None:
        self.strict_references = strict_references
        self.examination = examination
        self.process = process
        self.slicer = slicer
        self.objects = Objects()
        self.flow = DataFlow(self.objects, examination.thorough)
        self.found: dict[Hashable, Remark] = {}
        self.last: Call | None = None
        self.last_site = 0
        self.running_launch: Call | None = None
        self.probes = FailedProbes(examination)
        self.cramped_queries: dict[tuple[str, int], Remark] = {}  # until they are repeated with more room

    def remark(self, title: str, explanation: Explanation, call: Call) -> Remark:
        replay = self.slicer.up_to(call) if self.slicer else None
        device = self.objects.device_of(call)
        return Remark(
            title, explanation, self.process, call, device=device, site_numbers={call.site: None}, replay=replay
        )

    def add(self, title: str, explanation: Explanation, call: Call, key: Hashable = None) -> None:
        # Sizes differ from one turn of a loop to the next, while the mistake stays the same.
        key = key or (
            "knock-on" if explanation.knock_on else (title, re.sub(r"\b\d+", "", explanation.cause), explanation.log)
        )
        if known := self.found.get(key):
            known.times += known.latest != call.number
            known.latest = call.number
            known.site_numbers[call.site] = None
        elif len(self.examination.remarks) < MOST_REMARKS:
            self.found[key] = self.remark(title, explanation, call)
            self.found[key].latest = call.number
            self.examination.remarks.append(self.found[key])
        else:
            self.examination.uncounted += 1

    def add_hazards(self, hazards: Iterable[Hazard]) -> None:
        for title, explanation, call, key in hazards:
            self.add(title, explanation, call, key)
