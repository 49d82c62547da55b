"""Reads table files, as people really save them, into data sets."""
