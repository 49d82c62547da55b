"""The Explore view, which shows many runs at once."""
