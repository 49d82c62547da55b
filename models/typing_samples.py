"""What a model makes of the labels that are typed into its samples."""

from .data import editing
from .data.dataset import Dataset
from .errors import InputError, quoted
from .language import _
from .run.experiment import Experiment


def with_typed_samples(before: Experiment, data: Dataset) -> Experiment:
    """Take typed samples. A label such as 0.5 becomes a target, or else it is refused."""
    settings, fractions = before.settings, editing.fractional_labels(data)
    if not fractions or not settings.needs_labels or editing.fractional_labels(before.source):
        return before.edited({}, data)
    if not settings.takes_targets:
        message = _(
            "{text} is not a class. A perceptron learns classes, such as 1 and −1; "
            "numbers as targets need the hidden layer."
        )
    elif not editing.has_numbers_as_labels(data):
        message = _("{text} is not a class. For numbers as targets, choose “1 target” first.")
    else:
        return before.edited({}, editing.with_targets(data, 1))
    raise InputError(message.format(text=quoted(fractions[0])))


def label_note(experiment: Experiment) -> str:
    """Say which targets the labels stand for, unless they are those very numbers."""
    settings, data = experiment.settings, experiment.source
    positive, low = settings.positive, "-1" if settings.is_bipolar else "0"
    if data.y is None or not len(data) or not settings.needs_labels:
        return ""
    if positive == "1" and data.counts().keys() <= {"1", low}:
        return ""
    notes, numbers = [], settings.takes_targets and editing.has_numbers_as_labels(data)
    if positive is not None:
        high, low = ("+1", "−1") if settings.is_bipolar else ("1", "0")
        text = _("The target is {high} for the class {name}, and {low} for any other.")
        notes.append(text.format(name=quoted(data.class_title(positive)), high=high, low=low))
    elif numbers:
        notes.append(_("Each class has an output of its own."))
    if numbers:
        notes.append(_("For numbers as targets, choose “1 target”."))
    return " ".join(notes)
