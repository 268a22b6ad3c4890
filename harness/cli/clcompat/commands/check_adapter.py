"""Check an adapter against the protocol, and say what to implement next."""

import argparse
import shutil
from pathlib import Path

from clcompat import home, options
from clcompat_reports.errors import UserError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("adapter", metavar="ADAPTER", help="an adapter.toml, its folder, or a wrapper's name")
    parser.add_argument(
        "--new", action="store_true", help="first make the folder ADAPTER, with a starter adapter in it"
    )
    parser.add_argument("--device", metavar="TEXT", help="the device to use (default: the first)")
    options.add_timeout(parser)
    options.add_configuration(parser)
    options.add_test_selection(parser)


def run(args: argparse.Namespace) -> int:
    from clcompat import configuration, suites
    from clcompat.devices import discovery
    from clcompat.kit.checking import Check
    from clcompat.running import plan
    from clcompat.wrappers import building, catalog
    from clcompat_reports.text import count

    if args.new:
        _copy_starter(Path(args.adapter))
    name = _register(args)
    configured = configuration.load(options.typed(configuration.Sources, args))
    wrappers = catalog.load(configured)
    wrapper = catalog.find(wrappers, name)
    chosen = plan.select(suites.list_tests(), options.typed(plan.Choice, args))
    tests = [test.id for test in plan.running_order(chosen, None)]
    devices, _ = discovery.choose(configured, [args.device] if args.device else [], args.timeout)
    building.prepare(wrapper)

    check = Check(wrapper, catalog.control(wrappers), devices[0], tests, args.timeout)
    try:
        check.run()
    except suites.SuitesError as error:
        raise UserError(f"the suites binary {error}") from None
    if check.problems:
        print(f"\n{name} breaks the protocol: {count(len(check.problems), 'problem')}.")
        return 1
    print(f"\n{name} keeps to the protocol.")
    return 0


def _copy_starter(folder: Path) -> None:
    try:
        shutil.copytree(home.sources() / "adapter-kit", folder, ignore=shutil.ignore_patterns("__pycache__"))
    except OSError as error:
        raise UserError(f"cannot make {folder}: {error.strerror or error}") from None
    print(f"Wrote a starter adapter to {folder}")


def _register(args: argparse.Namespace) -> str:
    """The wrapper's name. A manifest given by its path joins those of --manifest."""
    from clcompat.wrappers import manifest

    path = Path(args.adapter)
    if path.is_dir():
        path /= manifest.FILE_NAME
    if not (path.is_file() or "/" in args.adapter or args.adapter.endswith(".toml")):
        return str(args.adapter)
    args.manifest.append(path)
    return manifest.read(path).name
