"""The drivers on this machine and their devices."""
