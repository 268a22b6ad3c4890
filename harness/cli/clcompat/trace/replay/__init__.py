"""A C program that repeats the calls that matter."""
