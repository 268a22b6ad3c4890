"""Turns a failed test into small programs and a report."""
