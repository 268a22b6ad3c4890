"""What a run found, and whose fault each failure is."""
