"""The manual inside the app."""
