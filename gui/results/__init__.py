"""This package holds the Results view, which all tabs share."""
