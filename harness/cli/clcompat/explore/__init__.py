"""`clcompat explore`: generated sequences, which harness/explore/ makes and judges."""
