"""Built-in and uploaded tables, as the target and features that a lesson fits."""
