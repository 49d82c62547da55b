"""Advice that more than one model's status gives."""

from models.language import _
from models.run.settings import Settings


def for_a_dead_rate(settings: Settings) -> str:
    """Names the setting that slows the fall under this schedule."""
    if settings.schedule == "linear":
        return _("The rate has died away: raise Epochs, so that it falls more slowly.")
    if settings.schedule == "inverse":
        return _("The rate has died away: raise Half-life.")
    return _("The rate has died away: bring Decay closer to 1.")
