"""List the OpenCL devices, and say why a driver has none."""

import argparse

from clcompat import options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_timeout(parser)
    options.add_configuration(parser)


def run(args: argparse.Namespace) -> int:
    from clcompat import configuration
    from clcompat.devices import capabilities, discovery, drivers
    from clcompat.tables import print_table

    devices, problems = discovery.discover(
        drivers.find(configuration.load(options.typed(configuration.Sources, args))), args.timeout
    )
    if not devices:
        raise discovery.no_device(problems)
    rows = [("ID", "OPENCL", "DRIVER", "LOADER", "DEVICE")]
    for device in devices:
        shown, loader = capabilities.describe(device), device.loader
        loader_text = f"{loader.name} {loader.version}" if loader.name else loader.path
        loader_text += "" if loader.takes_layers else " (ignores layers)"
        rows.append((shown.id, shown.opencl_version, shown.driver_label, loader_text, shown.name))
    print_table(rows)
    if problems:
        print("\nNot usable:")
        print_table([(f"{problem.subject}:", problem.message) for problem in problems])
    return 0
