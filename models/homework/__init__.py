"""What reads a working: the table of steps, the questions, and the check of a student's work."""
