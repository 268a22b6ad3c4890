"""Drops from a test what its fault does not need, by trying shorter versions against the adapter."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass, replace

from clcompat.repro import claims
from clcompat.repro.claims import Claim
from clcompat.repro.replay import AFTER_THE_TEST, Setting, replay
from clcompat.repro.simplifying import simplified
from clcompat.repro.slicing import Slicer, only_observes
from clcompat.repro.steps import Step, by_number
from clcompat.wrappers.wrapper import Wrapper

MOST_CLAIMS = 6
MOST_REPLAYS = 60


@dataclass(frozen=True)
class Reduced:
    claim: Claim
    # As last replayed, without the adapter's clean-up.
    steps: list[Step]
    got: str
    setting: Setting


def reduce(
    steps: list[Step], candidates: Iterator[Claim], wrapper: Wrapper, control: Wrapper | None, setting: Setting
) -> Reduced | None:
    """`control` is given if it passes the test. It must then pass every shorter version too."""
    tried = []
    for claim in itertools.islice(candidates, MOST_CLAIMS):
        tried.append(_Search(steps, claim, wrapper, control, setting))
        if found := tried[-1].from_a_slice():
            return found
    return next(filter(None, (search.from_everything() for search in tried)), None)


class _Search:
    def __init__(
        self, steps: list[Step], claim: Claim, wrapper: Wrapper, control: Wrapper | None, setting: Setting
    ) -> None:
        self._claim, self._wrapper, self._control, self._setting = claim, wrapper, control, setting
        self._slicer = Slicer([_without_idle_injections(step, claim) for step in steps], claim.step)
        self._recorded = by_number(self._slicer.steps)
        self._observed = [self._recorded[number] for number in claim.observed_steps]
        self._outcomes: dict[str, Reduced | None] = {}
        self._of_value = isinstance(claim, claims.Gives) and not self._observed[-1].failure
        # Leaving out a write makes any value wrong, and leaving out a mistake makes any step succeed.
        succeeded_wrongly = isinstance(claim, claims.Fails) and not self._observed[-1].failure
        self._may_fool = self._of_value or (succeeded_wrongly and not self._observed[-1].injections)

    def from_a_slice(self) -> Reduced | None:
        tight = self._slicer.closure(self._observed)
        if isinstance(self._claim, claims.Returns) and self._claim.hangs:
            # Each replay would take the whole time limit. Running the program checks this slice.
            steps = simplified(tight, keep_data=False)
            return Reduced(self._claim, steps, self._claim.got(steps), self._setting)
        if not self._may_fool and (found := self._polished(tight)):
            return found
        return self._shortened(self._slicer.related(self._observed))

    def from_everything(self) -> Reduced | None:
        steps = self._slicer.steps
        active = [step for step in steps if step.op != "release" and not only_observes(step)]
        return self._shortened(self._slicer.closure(active + self._observed)) or self._shortened(steps)

    def _shortened(self, steps: list[Step]) -> Reduced | None:
        if not self._try(steps, self._setting):
            return None
        if self._may_fool and not self._control:
            return self._polished(steps)
        chunk = max(1, len(steps) // 8)
        needed: set[Step] = set()
        while len(self._outcomes) < MOST_REPLAYS:
            loose = [step for step in self._loose(steps) if step not in needed]
            if not loose and chunk == 1:
                break
            if not loose:
                chunk, needed = chunk // 2, set()
                continue
            shorter = self._without(steps, loose[:chunk])
            if self._try(shorter, self._setting):
                steps = shorter
            else:
                needed.update(loose[:chunk])
        return self._polished(steps)

    def _loose(self, steps: list[Step]) -> list[Step]:
        """The steps that no other one needs."""
        needed = {each for step in steps for each in self._slicer.closure([step]) if each is not step}
        return [step for step in steps if step not in needed and step not in self._observed]

    def _without(self, steps: list[Step], dropped: list[Step]) -> list[Step]:
        return [step for step in steps if step not in dropped]

    def _polished(self, steps: list[Step]) -> Reduced | None:
        """With plainer data, and on the real device, where the fault allows."""
        plain = simplified(steps, keep_data=self._of_value)
        found = self._try(plain, self._setting) or self._try(steps, self._setting)
        if found and self._setting.profile and not any(call.refused for step in found.steps for call in step.calls):
            chosen = plain if self._try(plain, self._setting) else steps
            return self._try(chosen, replace(self._setting, profile=None)) or found
        return found

    def _try(self, steps: list[Step], setting: Setting) -> Reduced | None:
        key = repr([setting.profile, *((step.number, step.request) for step in steps)])
        if key not in self._outcomes:
            self._outcomes[key] = self._replayed(steps, setting)
        return self._outcomes[key]

    def _replayed(self, steps: list[Step], setting: Setting) -> Reduced | None:
        claim = self._claim
        steps = steps + self._slicer.ending([self._recorded[step.number] for step in steps])
        done = replay(self._wrapper, setting, steps, release_all=isinstance(claim, claims.Balances))
        if not (self._goes_as_recorded(done) and claim.is_broken(done)):
            return None
        if self._control and (self._may_fool or isinstance(claim, claims.Succeeds)):
            in_c = replay(self._control, setting, steps)
            if (
                claim.step not in by_number(in_c)
                or claim.is_broken(in_c)
                or (self._of_value and claim.focus(in_c).failure)
            ):
                return None
        again = by_number(step for step in done if step.number < AFTER_THE_TEST)
        return Reduced(claim, [again.get(step.number, step) for step in steps], claim.got(done), setting)

    def _goes_as_recorded(self, done: list[Step]) -> bool:
        return self._claim.step in by_number(done) and all(
            _outcome(step) == _outcome(self._recorded[step.number]) for step in done if step.number in self._recorded
        )


def _outcome(step: Step) -> object:
    return step.succeeded, step.reply is None, step.failure.get("type"), step.failure.get("code")


def _without_idle_injections(step: Step, claim: Claim) -> Step:
    """The claimed step keeps its own: a mended wrapper may make the call that this one leaves out."""
    if step.number == claim.step or any(call.injected for call in step.calls):
        return step
    return replace(step, injections=())
