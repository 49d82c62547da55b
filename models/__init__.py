"""The mathematics and the files: numpy, and no Qt."""

from pathlib import Path

RESOURCES = Path(__file__).resolve().parent.parent / "resources"
