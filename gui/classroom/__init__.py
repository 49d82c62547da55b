"""This package holds lessons, the quiz, and the comparison of runs."""
