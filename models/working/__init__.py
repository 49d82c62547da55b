"""A step told as data, and how its numbers are written."""
