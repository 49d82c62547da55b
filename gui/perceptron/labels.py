"""What the perceptron's views call things, under the chosen conventions and notation."""

from gui.plots import samples
from models.language import N_, _
from models.perceptron.learner import Perceptron, rule_of
from models.perceptron.settings import PerceptronSettings
from models.run.experiment import Experiment
from models.working.digits import DIGITS, marked, number, signed
from models.working.markup import Label, indexed, to_plain


def letter(symbol: str, *labels: Label) -> str:
    return to_plain(indexed(symbol, *labels))


def targets(settings: PerceptronSettings) -> tuple[str, str]:
    """Of the positive class, and of the others."""
    return samples.SIGNS if rule_of(settings).low else ("1", "0")


def groups(experiment: Experiment) -> list[samples.Group]:
    return samples.grouped(experiment, targets(experiment.settings_as(PerceptronSettings)))


def output_symbol(settings: PerceptronSettings) -> str:
    symbols = settings.symbols
    return letter(symbols.output) or (
        f"τ({letter(symbols.sum)})" if settings.unit == "step" else "o"
    )


def output_text(learner: Perceptron, output: float, digits: int = DIGITS) -> str:
    """Classes are numbered from 1, as on the blackboard."""
    if learner.smooth:
        return marked(output, digits)
    if learner.multiclass:
        return number(output + 1)
    return signed(output) if learner.rule.low else number(output)


def cost_name(settings: PerceptronSettings) -> str:
    """Still to be translated."""
    return N_("cost J") if settings.activation == "step" else N_("error E")


def push_symbol(learner: Perceptron) -> str:
    """What a sample adds to the weights, before the rate."""
    symbols = learner.settings.symbols
    factor = symbols.target if learner.rule.by_label else "e"
    return f"{letter(factor)}ₖ{letter(symbols.input)}ₖ"


def rate_remarks(learner: Perceptron, from_zero: bool) -> list[str]:
    """Why the rate hardly matters, unless a threshold or a dead zone gives w a size to keep to."""
    if learner.smooth or learner.rule.dead_zone or not (from_zero or learner.rule.train_bias):
        return []
    if from_zero:
        return [
            _("From zero weights the rate only scales them: every rate gives the same outputs.")
        ]
    return [
        _(
            "Scaling all weights alike changes no output, so only the rate's ratio to the initial "
            "weights matters."
        )
    ]
