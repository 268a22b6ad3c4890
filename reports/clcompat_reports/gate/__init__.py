"""Whether what a run found was expected."""
