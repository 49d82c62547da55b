"""Lessons, the quiz, and runs side by side."""
