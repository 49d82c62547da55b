"""Experiment and lesson files, and the documents that are open."""
