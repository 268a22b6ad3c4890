"""Writes and updates baselines from results."""
