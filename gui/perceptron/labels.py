"""What the perceptron's views call things, under the chosen conventions and notation."""

from gui.plots import samples
from models.language import N_, _
from models.perceptron.learner import Perceptron
from models.perceptron.partners import PARTNERS
from models.perceptron.settings import PerceptronSettings
from models.run.experiment import Experiment
from models.working.digits import DIGITS, marked, number, signed
from models.working.markup import Label, indexed, to_plain


def letter(symbol: str, *labels: Label) -> str:
    return to_plain(indexed(symbol, *labels))


def targets(settings: PerceptronSettings) -> tuple[str, str]:
    """Return the target of the positive class, and that of the others."""
    return samples.SIGNS if settings.learning_rule.low else ("1", "0")


def groups(experiment: Experiment) -> list[samples.Group]:
    return samples.grouped(experiment, targets(experiment.settings_as(PerceptronSettings)))


def output_symbol(settings: PerceptronSettings) -> str:
    symbols, function = settings.symbols, PARTNERS[type(settings.learning_rule)].function_symbol
    return letter(symbols.output) or (f"{function}({letter(symbols.sum)})" if function else "o")


def output_text(learner: Perceptron, output: float, digits: int = DIGITS) -> str:
    """Write an output. Classes are numbered from 1, as on the blackboard."""
    if learner.rule.is_smooth:
        return marked(output, digits)
    if learner.multiclass:
        return number(output + 1)
    return signed(output) if learner.rule.low else number(output)


def cost_name(settings: PerceptronSettings) -> str:
    """Return the name of the cost, which is still to be translated."""
    return N_("error E") if settings.learning_rule.is_smooth else N_("cost J")


def push_symbol(learner: Perceptron) -> str:
    """Return what a sample adds to the weights, such as ρ y x."""
    symbols, k = learner.settings.symbols, "" if learner.settings.online else "ₖ"
    factor = symbols.target if learner.rule.adds_target else "e"
    rate = multiple(learner.rule.gain, letter(symbols.rate))
    return "\N{THIN SPACE}".join([rate, letter(factor) + k, letter(symbols.input) + k])


def multiple(times: float, symbol: str) -> str:
    return symbol if times == 1 else number(times) + symbol


def rate_remarks(learner: Perceptron, from_zero: bool) -> list[str]:
    """Say why the rate hardly matters, unless a threshold or a dead zone sets a size for w."""
    if (
        learner.rule.is_smooth
        or learner.rule.zone
        or (learner.settings.holds_bias and not from_zero)
    ):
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
