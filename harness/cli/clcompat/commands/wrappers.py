"""List the wrappers, and say for each missing one why, and how to get it."""

import argparse

from clcompat import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_configuration(parser)


def run(args: argparse.Namespace) -> int:
    from clcompat import configuration
    from clcompat.tables import print_table
    from clcompat.wrappers import catalog

    wrappers = list(catalog.load(configuration.load(options.typed(configuration.Sources, args))).values())
    rows = [("NAME", "RUNS", "LANGUAGE", "WRAPPER", "SETTINGS")]
    missing = []
    for wrapper, reason in zip(wrappers, catalog.reasons_missing(wrappers), strict=True):
        when = "missing" if reason else "by default" if wrapper.default else "when named"
        settings = " ".join(f"{name}={value}" for name, value in wrapper.settings.items())
        rows.append((wrapper.name, when, wrapper.manifest.language, wrapper.title, settings))
        if reason:
            missing.append((f"{wrapper.name} is {catalog.explain_missing(wrapper, reason)}",))
    print_table(rows)
    if missing:
        print()
        print_table(missing)
    return 0
