"""Choosing, drawing, typing and importing data."""
