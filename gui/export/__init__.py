"""Pictures, animations and worksheets."""
