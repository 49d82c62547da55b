"""The Results view, which all tabs share."""
