"""A run: its experiment, its clock and its timeline."""
