"""What calls mean: functions, constants, versions, objects and their references."""
