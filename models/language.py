"""The translation calls that all user-visible text goes through."""

import gettext

from models import RESOURCES

_catalogue = gettext.translation("neurochalk", RESOURCES / "translations", fallback=True)


def _(text: str) -> str:
    return text and _catalogue.gettext(text)


def ngettext(one: str, many: str, count: int) -> str:
    return _catalogue.ngettext(one, many, count)


def N_(text: str) -> str:
    """Mark text that is declared now and translated when shown."""
    return text
