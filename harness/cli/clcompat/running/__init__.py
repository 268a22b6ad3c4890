"""A run: which tests, in which order, spread over jobs, and recorded as they finish."""
