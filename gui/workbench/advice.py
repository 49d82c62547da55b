"""Advice that more than one model's status gives."""

from models.language import _
from models.run.settings import Settings
from models.working.digits import change


def for_a_dead_rate(settings: Settings) -> str:
    """Names the setting that slows the fall under this schedule."""
    if settings.schedule == "linear":
        return _("The rate has died away: raise Epochs, so that it falls more slowly.")
    if settings.schedule == "inverse":
        return _("The rate has died away: raise Half-life.")
    return _("The rate has died away: bring Decay closer to 1.")


def for_a_rise(rise: tuple[float, float], digits: int) -> str:
    text = _("The rate is too large: E has risen, {rise}.")
    return text.format(rise=change(*rise, digits))


def for_a_flat_test_error() -> str:
    return _("The test error has long been flat, so more epochs may not help on new rows.")
