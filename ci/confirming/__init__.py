"""What ci/confirm does: shows each known finding again, with a program that uses nothing of clcompat."""
