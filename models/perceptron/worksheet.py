"""The perceptron's rule in words, and its boundary."""

from ..data.planes import planes_of
from ..language import _
from ..numeric import Floats
from ..run.worksheet import Sketch, Worksheet
from ..working.markup import indexed
from .terms import PerceptronTerms


class PerceptronWorksheet(Worksheet[PerceptronTerms]):
    def step(self) -> list[str]:
        working = self.working
        sentences = [*self._bias(), working.output_in_words()]
        if working.single:
            return [*sentences, *working.update_in_words()]
        if self.learner.rule.corrects_mistakes:
            text = _("The set {set} has the samples whose output is not their target.")
            sentences.append(text.format(set=working.set_symbol))
        at_once = _("The samples' moves are added up, and made at once.")
        return [*sentences, *working.update_in_words(), at_once]

    def _bias(self) -> list[str]:
        inputs, settings = self.working.inputs, self.learner.settings
        if not inputs.has_bias:
            return [_("There is no bias.")]
        if settings.has_threshold:
            text = _("The threshold {bias} is taken from the weighted sum of the inputs.")
        elif inputs.bias_symbol:
            text = _("The bias {bias} is added to the weighted sum of the inputs.")
        else:
            text = _("The bias {bias} has the constant input {input} = 1.")
        sentence = text.format(bias=inputs.weight(0), input=inputs.input(0))
        return [sentence, _("It stays fixed.")] if settings.holds_bias else [sentence]

    def targets(self) -> dict[str, Floats]:
        symbol = indexed(self.working.symbols.target)
        return {symbol: self.learner.targets + self.working.first_output}

    def drawing_task(self) -> str:
        return self.working.drawing_task()

    def sketch(self, weights: Floats) -> Sketch:
        return Sketch(self.working.edges(list(planes_of(weights, self.learner.settings.bias))))
