"""This package holds experiment and lesson files, and the documents that are open."""
