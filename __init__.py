"""Neurochalk's models, for scripts and notebooks. The manual's page is docs/python.md."""

from functools import cache
from importlib import import_module
from types import ModuleType

__all__ = ["SOM", "Network", "Perceptron", "load", "set_language"]


@cache
def _interface() -> ModuleType:
    """Import the models when they are first used, so that the app's commands do not wait."""
    language = import_module(".models.language", __name__)
    language.set_language(language.system_language())
    return import_module(".models.notebook", __name__)


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(_interface(), name)


def __dir__() -> list[str]:
    return __all__
