"""Small runs for the tests of the reports, and the command line called in this process."""

import argparse
import contextlib
import importlib
import io
from typing import NamedTuple

import msgspec

from clcompat_reports.errors import UserError
from clcompat_reports.results import model
from clcompat_reports.results.model import (
    Cell,
    DeviceEntry,
    Part,
    Result,
    Rule,
    Run,
    Selection,
    Shard,
    Wrapper,
    case_of,
)
from clcompat_reports.results.symptom import Symptom

ALIAS, FLAGS, LOG, SORT = "Buffers.Alias", "Buffers.Flags", "Errors.NamesTheLog", "Errors.OwnSort"
SWEEP = [f"Errors.Codes/code_{number}" for number in range(4)]
TESTS = [
    model.Test(ALIAS, "buffers", ["alias"], counterpart=ALIAS),
    model.Test(FLAGS, "buffers", ["alias"], counterpart=FLAGS),
    model.Test(LOG, "errors", ["wrapper.log"], counterpart=LOG),
    model.Test(SORT, "errors", ["wrapper.codes"], profile="small-gpu"),
    *(model.Test(test, "errors", ["wrapper.codes"], counterpart=test) for test in SWEEP),
]
RULES = {
    "alias": Rule("required", "A part shares its parent's bytes.", link="https://example.org/spec#alias"),
    "wrapper.log": Rule("recommended", "A failed build comes with its log."),
    "wrapper.codes": Rule("required", "Each failure reaches the caller."),
}


def _with_symptoms(fields):
    """`got` and `cause` go into the symptom. A failure that has a signature is one of format 1, and gets none."""

    def symptoms(outcome):
        if outcome not in model.FAILURES or "signature" in fields:
            return []
        kind = "wrong_value" if outcome == "fail" else outcome
        return [Symptom(kind, "get_info", expected="1", got=fields.get("got", "2"), cause=fields.get("cause", ""))]

    made = {"symptoms": symptoms(fields["outcome"]), "rerun_symptoms": symptoms(fields.get("rerun"))}
    return made | {name: value for name, value in fields.items() if name not in ("got", "cause")}


def make_run(outcomes=(), wrappers=("c", "snake"), devices=("alpha", "beta"), version="2.0", **selection):
    """All pass but `outcomes`: {(test, wrapper, device): an outcome, or a dict of fields}. "*" is every device."""
    outcomes = dict(outcomes)
    results = []
    for wrapper in wrappers:
        for device in devices:
            for test in TESTS:
                given = outcomes.get((test.id, wrapper, device), outcomes.get((test.id, wrapper, "*"), "pass"))
                fields = {"outcome": given} if isinstance(given, str) else {"outcome": "fail", **given}
                if fields["outcome"] != "pass":
                    fields = {"message": f"{case_of(test.id)}: expected 1, got 2", **_with_symptoms(fields)}
                results.append(
                    Result(test=test.id, suite=test.suite, wrapper=wrapper, device=device, seconds=0.25, **fields)
                )
    part = Part(date="2030-01-02T03:04:05Z", system="Test", clcompat="1", wrappers=[*wrappers], devices=[*devices])
    part.selection = Selection(**{name.removeprefix("only_"): values for name, values in selection.items()})
    return Run(
        complete=True,
        parts=[part],
        devices=[
            DeviceEntry(id=name, name=name, platform="P", driver=name, driver_version="3.1", opencl_version="3.0")
            for name in devices
        ],
        wrappers=[
            Wrapper(id=name, adapter=name.split("-")[0], title=name, version=version, control=name == "c")
            for name in wrappers
        ],
        cells=[Cell(wrapper=wrapper, device=device, layer=True) for wrapper in wrappers for device in devices],
        rules=RULES,
        tests=list(TESTS),
        results=results,
    )


def shard_of(run, index, count):
    tests = {test.id for test in run.tests[index - 1 :: count]}
    return msgspec.structs.replace(
        run,
        parts=[msgspec.structs.replace(run.parts[0], shard=Shard(index, count))],
        results=[result for result in run.results if result.test in tests],
    )


def save(path, run):
    path.write_bytes(msgspec.json.encode(run))
    return path


class Finished(NamedTuple):
    status: int
    output: str


def command(name, *words):
    module = importlib.import_module(f"clcompat.commands.{name}")
    parser = argparse.ArgumentParser()
    module.add_arguments(parser)
    with contextlib.redirect_stdout(io.StringIO()) as output:
        try:
            status = module.run(parser.parse_args(map(str, words)))
        except UserError as error:
            assert "\n" not in str(error)
            return Finished(2, str(error))
    return Finished(status, output.getvalue())


def report(folder, run, *options, baseline=None):
    """Reports on a run, into `folder`/out. `baseline` is the text of the user's own, without its first line."""
    if baseline is not None:
        (folder / "own.toml").write_text(f"format = 1\n{baseline}")
        options = (*options, "--baseline", folder / "own.toml")
    return command("report", save(folder / "run.json", run), "--out", folder / "out", *options)
