"""This package holds the views that any model can use, and the means to draw them."""
