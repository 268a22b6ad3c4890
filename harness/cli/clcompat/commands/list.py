"""List the tests, or the rules with the cases that check them."""

import argparse
from collections import Counter, defaultdict
from typing import TYPE_CHECKING

from clcompat import options

if TYPE_CHECKING:
    from clcompat_reports.results.model import Test


def add_arguments(parser: argparse.ArgumentParser) -> None:
    view = parser.add_mutually_exclusive_group()
    view.add_argument("--rules", action="store_true", help="show each rule with its level and its cases")
    view.add_argument("--ids", action="store_true", help="show every test id, sweeps opened, and nothing else")
    options.add_configuration(parser)
    options.add_test_selection(parser)


def run(args: argparse.Namespace) -> int:
    from clcompat import configuration, suites
    from clcompat.running import plan
    from clcompat.wrappers import catalog

    wrappers = catalog.load(configuration.load(options.typed(configuration.Sources, args)))
    every_test = suites.list_tests(wrappers.values())
    tests = plan.select(every_test, options.typed(plan.Choice, args))
    if args.ids:
        print(*(test.id for test in tests), sep="\n")
    elif args.rules:
        print_rules(tests, with_uncited=len(tests) == len(every_test))
    else:
        print_suites(tests)
    return 0


def print_suites(tests: "list[Test]") -> None:
    from clcompat_reports.text import count

    by_suite = defaultdict(list)
    for test in tests:
        by_suite[test.suite].append(test)
    for suite, own in by_suite.items():
        print(f"{suite} ({count(len(own), 'test')})")
        print_cases(own)


def print_rules(tests: "list[Test]", with_uncited: bool) -> None:
    from clcompat import rules

    by_rule = defaultdict(list)
    for test in tests:
        for name in test.rules:
            by_rule[name].append(test)
    for name, rule in rules.load().items():
        if name in by_rule or with_uncited:
            print(f"{name} ({rule.level}): {rule.says}")
            print_cases(by_rule[name])
            if not by_rule[name]:
                print(f"  no case: {rule.unreachable or 'none is written yet'}")


def print_cases(tests: "list[Test]") -> None:
    """One line for each case, however many points it sweeps."""
    from clcompat_reports.results.model import case_of

    scenarios = {case_of(test.id): f" (scenario {test.scenario})" for test in tests if test.scenario}
    for case, points in Counter(case_of(test.id) for test in tests).items():
        print(f"  {case}{f' ({points} points)' if points > 1 else ''}{scenarios.get(case, '')}")
