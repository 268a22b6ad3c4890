"""Explanations of what a program did wrong, with its own numbers."""
