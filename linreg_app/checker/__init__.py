"""Compares the numbers that a student's descent printed with ours. Their code is never run."""
