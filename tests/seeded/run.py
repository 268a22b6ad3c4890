"""Plants each seeded fault in turn, and prints the case that catches it. Exits 1 if a fault survives."""

import argparse
import fnmatch
import sys
import textwrap
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path += [str(HERE.parents[1] / "harness" / "cli"), str(HERE.parents[1] / "reports")]

import tomlkit  # noqa: E402
from faults import all_faults, every_test, shipped  # noqa: E402
from hunt import Hunt  # noqa: E402

from clcompat import configuration, options  # noqa: E402
from clcompat.devices import discovery  # noqa: E402
from clcompat.running import plan  # noqa: E402
from clcompat.wrappers import own_checks  # noqa: E402
from clcompat_reports.errors import UserError  # noqa: E402
from clcompat_reports.names import unknown_name  # noqa: E402

RECORD = HERE / "caught_by.toml"
DRIVERS = configuration.Sources([HERE / "drivers.toml"])


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="GLOB", help="only these faults, or the faults of these suites")
    parser.add_argument(
        "--device", metavar="TEXT", help="the device to use (default: PoCL, or the one that a fault needs)"
    )
    parser.add_argument("--explore", type=options.seconds, metavar="SECONDS", help="use generated sequences, not cases")
    parser.add_argument("--verbose", action="store_true", help="show what each fault does and how its case failed")
    parser.add_argument("--record", action="store_true", help=f"keep the cases that were found in {RECORD.name}")
    parser.add_argument("--own-suite", action="store_true", help="search only the suite that a fault belongs to")
    parser.add_argument("--thorough", action="store_true", help="search the thorough points of own checks too")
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


def hunted(faults, device, args):
    """Each fault with the result that caught it, or None."""
    tests = every_test()
    searched = plan.select(tests, options.typed(plan.Choice, args))
    if not args.thorough:
        searched = own_checks.without_thorough(searched, {fault.host: shipped(fault.host) for fault in faults}.values())
    hunt = Hunt(discovery.choose(configuration.load(DRIVERS), [device])[0][0], tests, args.timeout)
    recorded = {} if args.explore else tomlkit.parse(RECORD.read_text()).unwrap()["faults"]
    hunt.expect({fault: recorded.get(fault.name) for fault in faults})
    for fault in faults:
        candidates = [test for test in searched if test.suite == fault.suite or not args.own_suite]
        if args.explore:
            result = hunt.explore(fault, args.explore)
        else:
            result = hunt.catch(fault, recorded.get(fault.name)) or hunt.search(fault, candidates)
        show(fault, result, hunt, args.verbose)
        yield fault, result


def main(args):
    faults = choose(all_faults(), args.names)
    caught = 0
    for device in dict.fromkeys(args.device or fault.device for fault in faults):
        for fault, result in hunted(
            [fault for fault in faults if (args.device or fault.device) == device], device, args
        ):
            caught += result is not None
            if args.record and result and not args.explore:
                record(fault, result.test)
    print(f"{caught} of {len(faults)} faults caught")
    return 0 if caught == len(faults) else 1


if __name__ == "__main__":
    try:
        sys.exit(main(parse_arguments()))
    except UserError as error:
        print(f"run.py: {error}", file=sys.stderr)
        sys.exit(2)
