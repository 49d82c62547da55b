"""The translation calls that all user-visible text goes through."""

import gettext
import locale
import os
from collections.abc import Iterable
from functools import cache

from . import RESOURCES

LANGUAGES = {"en": "English", "ko": "한국어"}

_code, _catalogue = "en", gettext.NullTranslations()


@cache
def _catalogue_of(code: str) -> gettext.NullTranslations:
    return gettext.translation("neurochalk", RESOURCES / "translations", [code], fallback=True)


def set_language(code: str) -> None:
    global _code, _catalogue
    _code, _catalogue = code, _catalogue_of(code)


def current_language() -> str:
    return _code


def best_language(wanted: Iterable[str]) -> str:
    """Return the first language that we have, of names such as ko_KR.UTF-8 or Korean_Korea."""
    return next((name[:2].lower() for name in wanted if name[:2].lower() in LANGUAGES), "en")


def system_language() -> str:
    settings = (os.environ.get(name) for name in ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"))
    return best_language(
        (next(filter(None, settings), None) or locale.setlocale(locale.LC_CTYPE)).split(":")
    )


def _(text: str) -> str:
    return text and _catalogue.gettext(text)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue.ngettext(one, many, int(count))  # It may be one of numpy's integers.


def in_every_language(text: str) -> list[str]:
    return [_catalogue_of(code).gettext(text) for code in LANGUAGES]


def N_(text: str) -> str:
    """Mark text that is declared now and translated when shown."""
    return text


def N_plural(one: str, many: str) -> tuple[str, str]:
    """Mark the two forms of such a text."""
    return one, many
