"""The models, by the names that files and the command line use."""

from models.errors import InputError, quoted
from models.language import _
from models.mlp.learner import Mlp
from models.perceptron.learner import Perceptron
from models.run.learner import AnyLearner
from models.som.learner import Som

MODELS: dict[str, type[AnyLearner]] = {Perceptron.name: Perceptron, Som.name: Som, Mlp.name: Mlp}


def model_named(name: str) -> type[AnyLearner]:
    if name not in MODELS:
        message = _("There is no model {name}. The models are: {names}.")
        raise InputError(message.format(name=quoted(name), names=", ".join(MODELS)))
    return MODELS[name]
