"""This package lets the user choose, type and import data."""
