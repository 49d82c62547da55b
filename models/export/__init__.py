"""Exports that need no Qt: tables, scripts and exercises."""
