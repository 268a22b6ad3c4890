"""The steps of `clcompat run`: choose, build, run, rerun the surprises, publish."""

import contextlib
import signal
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace

from clcompat import configuration, features, suites
from clcompat.devices import capabilities, discovery
from clcompat.running import plan, quick
from clcompat.running.progress import Progress
from clcompat.running.recording import Recorder, RerunRecorder, parts_for, planned_run
from clcompat.running.scheduler import Cell, Scheduler
from clcompat.running.settings import RunSettings
from clcompat.steps import sequences
from clcompat.wrappers import building, catalog, findings, own_checks
from clcompat.wrappers.wrapper import Wrapper
from clcompat_reports.errors import UserError
from clcompat_reports.gate import judgement
from clcompat_reports.gate.notes import unmatched_patterns
from clcompat_reports.gate.policy_choice import policy_from
from clcompat_reports.gate.scopes import Tests
from clcompat_reports.publish import publish
from clcompat_reports.results.journal import Journal
from clcompat_reports.results.model import Test
from clcompat_reports.text import count, some

# Further surprises share one fresh process for each cell, or a badly broken wrapper would take hours.
MOST_RERUN_ALONE = 30
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run(asked: RunSettings) -> int:
    with stopped_by_signals():
        try:
            journal, cells = _begin(asked)
        except KeyboardInterrupt:
            raise UserError("stopped before any test ran") from None
        complete = False
        with contextlib.suppress(KeyboardInterrupt):
            _run_cells(asked, journal, cells)
            if asked.rerun:
                _rerun_surprises(asked, journal, list(cells))
            _ignore_signals()
            complete = True
        return publish(journal.finish(complete=complete), asked.out, catalogue=features.load()).status


@contextlib.contextmanager
def stopped_by_signals() -> Iterator[None]:
    """The first signal raises KeyboardInterrupt. Later ones must not cut the writing of the reports short."""

    def stop(*_: object) -> None:
        _ignore_signals()
        raise KeyboardInterrupt

    before = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    for number, handler in before.items():
        if handler != signal.SIG_IGN:  # As under nohup.
            signal.signal(number, stop)
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _ignore_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, lambda *_: None)


def _begin(asked: RunSettings) -> tuple[Journal, dict[Cell, list[str]]]:
    """Checks all that the user gave, opens the journal, and says what each cell is to run."""
    configured = configuration.load(asked.sources)
    known_wrappers = catalog.load(configured)
    policy = policy_from(asked.gate, findings.load(wrapper.folder for wrapper in known_wrappers.values()))
    every_test = suites.list_tests(known_wrappers.values()) + sequences.named(*dict.fromkeys(asked.choice.filter))
    selected = plan.select(_offered(asked, every_test, list(known_wrappers.values())), asked.choice_without_quick)
    wrappers, missing = catalog.choose(known_wrappers, asked.wrapper)
    if not any(test.is_for(wrapper.adapter) for test in selected for wrapper in wrappers):
        raise UserError(
            f"the chosen tests are only for {some(sorted({one for test in selected for one in test.only}))}"
        )
    wanted = {wrapper.name: {test.id for test in selected} for wrapper in wrappers}
    if asked.is_quick:
        wanted = quick.narrowed(selected, wrappers, known_wrappers.values())
    chosen_ids = set().union(*wanted.values())
    chosen = [test for test in selected if test.id in chosen_ids]
    devices, problems = discovery.choose(configured, asked.device, asked.timeout, asked.profile)

    tests = plan.with_counterparts(chosen, every_test)
    adapters = [wrapper.adapter for wrapper in wrappers]
    asked = replace(asked, shard=asked.shard and plan.filled_shard(tests, adapters, *asked.shard))
    in_shard = plan.shard(tests, *asked.shard) if asked.shard else tests
    ids = Tests(test.id for test in in_shard)
    cells = {
        Cell(wrapper, device): [
            test.id
            for test in plan.running_order(in_shard, asked.shuffle, plan.fatal_to(wrapper.adapter, ids, policy.shipped))
            if test.is_for(wrapper.adapter) and (wrapper.manifest.control or test.id in wanted[wrapper.name])
        ]
        for wrapper in wrappers
        for device in devices
    }

    planned = planned_run(asked, tests, wrappers, devices)
    planned.policy = policy
    planned.problems = missing + problems
    planned.parts = parts_for(planned.parts[0], wrappers, wanted, [test.id for test in in_shard])
    if not planned.lists_all_tests:  # Otherwise the reports can tell, and do.
        planned.parts[0].notes = list(unmatched_patterns(policy, [test.id for test in every_test]))
    return Journal(asked.out, planned), cells


def _offered(asked: RunSettings, every_test: list[Test], wrappers: list[Wrapper]) -> list[Test]:
    """A thorough point needs --thorough, unless it is asked for by its id."""
    if asked.thorough:
        return every_test
    kept = {test.id for test in own_checks.without_thorough(every_test, wrappers)} | set(asked.choice.filter)
    kept = kept.union(*map(quick.listed_for, wrappers if asked.is_quick else []))
    return [test for test in every_test if test.id in kept]


def _run_cells(asked: RunSettings, journal: Journal, cells: dict[Cell, list[str]]) -> None:
    progress = Progress({cell: len(tests) for cell, tests in cells.items()})
    recorder = Recorder(journal, progress)
    wrappers = list(dict.fromkeys(cell.wrapper.name for cell in cells))
    devices = list(dict.fromkeys(cell.device.id for cell in cells))
    planned = {test for tests in cells.values() for test in tests}
    size = count(len(planned), "test")
    progress.say(f"Running {size} through {some(wrappers, 12)} on {some(devices, 12)}")
    for device in {cell.device.id: cell.device for cell in cells}.values():
        for line in capabilities.simulation_lines(device):
            progress.say(line)

    def build(wrapper: Wrapper) -> None:
        building.prepare(wrapper, progress.say)
        own_checks.prepare(wrapper, planned, progress.say)

    scheduler = Scheduler(asked.jobs, asked.timeout, build)
    with progress.shown():
        scheduler.run(sorted(cells.items(), key=lambda batch: _turn(batch[0].wrapper)), recorder)


def _turn(wrapper: Wrapper) -> tuple[bool, ...]:
    """Later cells find much compiled already: the control's kernels, and a variant those of its wrapper too."""
    return not wrapper.manifest.control, wrapper.variant is not None, bool(wrapper.manifest.build)


def _rerun_surprises(asked: RunSettings, journal: Journal, cells: list[Cell]) -> None:
    if not (surprises := judgement.surprises(journal.so_far())):
        return
    by_names = {(cell.wrapper.name, cell.device.id): cell for cell in cells}
    located = [(by_names[result.wrapper, result.device], result.test) for result in surprises]
    together = defaultdict(list)
    for cell, test in located[MOST_RERUN_ALONE:]:
        together[cell].append(test)
    batches = [(cell, [test]) for cell, test in located[:MOST_RERUN_ALONE]] + list(together.items())
    progress = Progress(Counter(cell for cell, _ in located))
    progress.say(f"Running {count(len(surprises), 'unexpected result')} again, to see whether any is flaky")
    with progress.shown():
        Scheduler(asked.jobs, asked.timeout).run(batches, RerunRecorder(journal, surprises, progress))
