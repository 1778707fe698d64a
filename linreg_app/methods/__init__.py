"""A file for each way of fitting. method.py says what each must state."""
