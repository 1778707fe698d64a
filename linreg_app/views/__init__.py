"""Charts, tables and sentences that any lesson can use."""
