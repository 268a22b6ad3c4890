"""Text that a user posts, for `repro` and `check` alike."""
