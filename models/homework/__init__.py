"""The table of steps, the quiz's questions, and the check of a student's work."""
