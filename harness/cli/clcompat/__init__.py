"""The driver: finds devices and wrappers, runs the suites on them, and gates the results."""

__version__ = "0.1.0"
