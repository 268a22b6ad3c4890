"""A sequence of operations: recording, replaying and shrinking it."""
