"""This package exports pictures, animations and worksheets."""
