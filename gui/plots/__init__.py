"""Views that any model can use, and the means to draw them."""
