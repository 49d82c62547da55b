"""Data sets, and the ways to make, read and look at them."""
