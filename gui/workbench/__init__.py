"""This package holds what all tabs share: the worker, the transport, the panel and the board."""
