"""Drops from a test what its fault does not need, by trying shorter versions against the adapter."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from clcompat.opencl.constants import CL
from clcompat.steps import claims
from clcompat.steps.claims import Claim
from clcompat.steps.replay import AFTER_THE_TEST, Setting, replay
from clcompat.steps.simplifying import simplified, with_plain_data
from clcompat.steps.slicing import Slicer, only_observes
from clcompat.steps.step import Step, by_number
from clcompat.wrappers.wrapper import Wrapper

MOST_CANDIDATES = 6
MOST_REPLAYS = 60


@dataclass(frozen=True)
class Candidate:
    """Steps and a claim about them that may show the fault."""

    claim: Claim
    steps: list[Step]
    # Whether the claimed step must end just as it did in the test.
    exact: bool = True


@dataclass(frozen=True)
class Reduced:
    claim: Claim
    # As last replayed, without the adapter's clean-up.
    steps: list[Step]
    got: str
    setting: Setting


def reduce(
    candidates: Iterator[Candidate], wrapper: Wrapper, control: Wrapper | None, setting: Setting
) -> Reduced | None:
    """`control` is given if it passes the test. It must then pass every shorter version too."""
    searches = []
    for candidate in itertools.islice(candidates, MOST_CANDIDATES):
        searches.append(_Search(candidate, wrapper, control, setting))
        if found := searches[-1].from_slices():
            return found
    return next(filter(None, (search.from_everything() for search in searches)), None)


class _Search:
    def __init__(self, candidate: Candidate, wrapper: Wrapper, control: Wrapper | None, setting: Setting) -> None:
        self._claim, self._wrapper, self._control, self._setting = candidate.claim, wrapper, control, setting
        self._slicer = Slicer([self._without_idle_injections(step) for step in candidate.steps], self._claim.step)
        self._recorded = by_number(self._slicer.steps)
        self._observed = [self._recorded[number] for number in self._claim.observed_steps]
        self._tried: dict[str, Reduced | None] = {}
        self._exact = candidate.exact
        # The expected text may be the source itself.
        self._simplifies = not (isinstance(self._claim, claims.Gives) and "kernel" in str(self._claim.value))
        focus = self._observed[-1]
        self._of_value = isinstance(self._claim, claims.Gives) and not focus.failure
        # Leaving out a write makes any value wrong, and leaving out a mistake makes any step succeed.
        succeeded_wrongly = isinstance(self._claim, claims.Fails) and not focus.failure and not focus.injections
        self._may_fool = self._of_value or succeeded_wrongly

    def from_slices(self) -> Reduced | None:
        tight = self._slicer.closure(self._observed)
        if isinstance(self._claim, claims.Returns) and self._claim.hangs:
            # Each replay would take the whole time limit. Running the program checks this slice.
            return Reduced(self._claim, with_plain_data(simplified(tight)), self._claim.got(tight), self._setting)
        if (self._control or not self._may_fool) and (found := self._try(tight)):
            return self._with_plain_values(self._less_simulated(found))
        # A build leaves its traces in caches, which no object links to a later one.
        builds = [step for step in self._slicer.steps if step.operation.builds]
        return self._shortened(self._slicer.related(self._observed + builds))

    def from_everything(self) -> Reduced | None:
        steps = self._slicer.steps
        active = self._slicer.closure([*(step for step in steps if not only_observes(step)), *self._observed])
        if found := self._shortened(active):
            return found
        self._simplifies = False
        return self._shortened(steps)

    def _shortened(self, steps: list[Step]) -> Reduced | None:
        """Drops loose steps, many at a time and then ever fewer, for as long as the fault stays."""
        if not (found := self._try(steps)):
            return None
        chunk = 0 if self._may_fool and not self._control else max(1, len(self._slicer.loose(steps)) // 4)
        needed = set(self._observed)
        while chunk and len(self._tried) < MOST_REPLAYS:
            if not (dropped := [step for step in self._slicer.loose(steps) if step not in needed][:chunk]):
                chunk, needed = chunk // 2, set(self._observed)
                continue
            rest = [step for step in steps if step not in dropped]
            # What was made only for the dropped steps usually goes with them.
            effective = [step for step in rest if step in needed or step.operation.builds or not step.makes]
            for shorter in (self._slicer.closure(effective), rest):
                if len(shorter) < len(steps) and (better := self._try(shorter)):
                    steps, found = shorter, better
                    break
            else:
                needed.update(dropped)
        return self._with_plain_values(self._less_simulated(found))

    def _less_simulated(self, found: Reduced) -> Reduced:
        """A program that needs no profile and no injection runs without clcompat."""
        focus = self._claim.focus(found.steps)
        if found.setting.profile and not any(call.refused for step in found.steps for call in step.calls):
            found = self._replayed(found.steps, replace(found.setting, profile=None)) or found
        # A driver may refuse a build of its own accord, but does not run out of memory. A success proves no refusal.
        statuses = {each["status"] for each in focus.injections} - {0, CL["CL_OUT_OF_HOST_MEMORY"]}
        if focus.operation.builds and statuses and not focus.succeeded:
            real = [replace(step, injections=()) if step.number == focus.number else step for step in found.steps]
            found = self._replayed(real, found.setting) or found
        return found

    def _with_plain_values(self, found: Reduced) -> Reduced:
        """Other data has another right value, which the control must give. So this comes last."""
        claim, plain = self._claim, with_plain_data(found.steps)
        if not (isinstance(claim, claims.Gives) and claim.element is not None and self._control):
            return found
        if [step.request for step in plain] == [step.request for step in found.steps]:
            return found
        in_c = by_number(replay(self._control, found.setting, plain))
        if claim.step not in in_c or not (values := claims.comparable(in_c[claim.step])):
            return found
        self._claim = replace(claim, value=values[claim.element])
        return self._replayed(plain, found.setting) or found

    def _try(self, steps: list[Step]) -> Reduced | None:
        ending = self._slicer.ending(steps)
        if self._simplifies:
            steps = simplified(steps if self._of_value else with_plain_data(steps))
        key = repr([(step.number, step.request) for step in steps])
        if key not in self._tried:
            self._tried[key] = self._replayed(steps + ending, self._setting)
        return self._tried[key]

    def _replayed(self, steps: list[Step], setting: Setting) -> Reduced | None:
        claim = self._claim
        if self._control and (self._may_fool or isinstance(claim, claims.Succeeds)):
            in_c = replay(self._control, setting, steps)
            if not self._goes_as_recorded(in_c, in_c=True) or claim.is_broken(in_c):
                return None
        done = replay(self._wrapper, setting, steps, release_all=isinstance(claim, claims.Balances))
        if not (self._goes_as_recorded(done, in_c=False) and claim.is_broken(done)):
            return None
        again = by_number(step for step in done if step.number < AFTER_THE_TEST)
        return Reduced(claim, [again.get(step.number, step) for step in steps], claim.got(done), setting)

    def _goes_as_recorded(self, done: list[Step], *, in_c: bool) -> bool:
        """Through the wrapper, every step must end as it did in the test. In C, what succeeded there must succeed."""
        pairs = [(step, self._recorded[step.number]) for step in done if step.number in self._recorded]
        if self._claim.step not in by_number(done):
            return False
        if in_c:
            may_fail = None if self._of_value else self._claim.step
            return all(now.succeeded or not then.succeeded or now.number == may_fail for now, then in pairs)
        compared = (pair for pair in pairs if self._exact or pair[0].number < self._claim.step)
        return all(_outcome(now) == _outcome(then) for now, then in compared)

    def _without_idle_injections(self, step: Step) -> Step:
        """The claimed step keeps its own: a mended wrapper may make the call that this one leaves out."""
        if step.number == self._claim.step or any(call.injected for call in step.calls):
            return step
        return replace(step, injections=())


def _outcome(step: Step) -> object:
    return step.succeeded, step.reply is None, step.failure.get("type"), step.failure.get("code")
