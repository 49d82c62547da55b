"""What is particular to the Hidden layer tab."""
