"""Plants each seeded fault in turn, and prints the case that catches it. Exits 1 if a fault survives."""

import argparse
import fnmatch
import sys
import textwrap
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parents[1] / "harness" / "cli"), str(HERE.parents[1] / "reports")]

import tomlkit  # noqa: E402
from faults import all_faults  # noqa: E402
from hunt import Hunt  # noqa: E402

from clcompat import options, suites  # noqa: E402
from clcompat.configuration import Configuration  # noqa: E402
from clcompat.devices import discovery  # noqa: E402
from clcompat.running import plan  # noqa: E402
from clcompat_reports.errors import UserError  # noqa: E402
from clcompat_reports.names import unknown_name  # noqa: E402

RECORD = HERE / "caught_by.toml"


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GLOB", help="only these faults, or the faults of these suites")
    parser.add_argument("--device", default="pocl", metavar="TEXT", help="the device to use (default: %(default)s)")
    parser.add_argument("--verbose", action="store_true", help="show what each fault does and how its case failed")
    parser.add_argument("--record", action="store_true", help=f"keep the cases that were found in {RECORD.name}")
    parser.add_argument("--own-suite", action="store_true", help="search only the suite that a fault belongs to")
    options.add_timeout(parser)
    options.add_test_selection(parser)
    return parser.parse_args()


def choose(faults, patterns):
    def matches(fault, pattern):
        return fnmatch.filter([fault.name, fault.suite], pattern)

    for pattern in patterns:
        if not any(matches(fault, pattern) for fault in faults):
            raise unknown_name("fault", pattern, [fault.name for fault in faults])
    return [fault for fault in faults if any(matches(fault, pattern) for pattern in patterns or ["*"])]


def show(fault, result, hunt, verbose):
    if result is None:
        print(f"SURVIVED  {fault.name:<37} {fault.says}", flush=True)
        return
    remark = "" if hunt.level(result.test) == "required" else " (recommended)"
    print(f"caught    {fault.name:<37} {result.test}{remark}", flush=True)
    if verbose:
        print(textwrap.indent(f"{fault.says}, in {fault.host}.\n{result.message}", " " * 10), flush=True)


def record(fault, test):
    document = tomlkit.parse(RECORD.read_text())
    document["faults"] = dict(sorted({**document["faults"], fault.name: test}.items()))
    RECORD.write_text(tomlkit.dumps(document))


def main(args):
    faults = choose(all_faults(), args.names)
    devices, _ = discovery.choose(Configuration(), [args.device])
    tests = suites.list_tests()
    searched = plan.select(tests, options.typed(plan.Choice, args))
    hunt = Hunt(devices[0], tests, args.timeout)
    recorded = tomlkit.parse(RECORD.read_text()).unwrap()["faults"]
    hunt.expect({fault: recorded.get(fault.name) for fault in faults})
    caught = 0
    for fault in faults:
        candidates = [test for test in searched if test.suite == fault.suite or not args.own_suite]
        result = hunt.catch(fault, recorded.get(fault.name)) or hunt.search(fault, candidates)
        show(fault, result, hunt, args.verbose)
        caught += result is not None
        if args.record and result:
            record(fault, result.test)
    print(f"{caught} of {len(faults)} faults caught on {devices[0].id}")
    return 0 if caught == len(faults) else 1


if __name__ == "__main__":
    try:
        sys.exit(main(parse_arguments()))
    except UserError as error:
        print(f"run.py: {error}", file=sys.stderr)
        sys.exit(2)
