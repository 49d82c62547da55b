"""The window: PySide6 and pyqtgraph. Views draw frames and do no learning arithmetic."""
