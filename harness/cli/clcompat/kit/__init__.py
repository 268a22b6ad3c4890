"""The adapter kit: checking an adapter against the protocol, and planning its next steps."""
