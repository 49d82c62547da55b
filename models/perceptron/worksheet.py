"""The perceptron's rule in words, and its boundary."""

from itertools import combinations

import numpy as np

from models.language import _
from models.numeric import Floats
from models.perceptron.terms import PerceptronTerms
from models.run.worksheet import Edge, Sketch, Worksheet, given
from models.working.markup import indexed


class PerceptronWorksheet(Worksheet[PerceptronTerms]):
    def step(self) -> list[str]:
        return [*self._bias(), self._output(), *self._update()]

    def _bias(self) -> list[str]:
        inputs = self.working.inputs
        if not inputs.has_bias:
            return [_("There is no bias.")]
        if self.learner.settings.has_threshold:
            text = _("The threshold {bias} is taken from the weighted sum of the inputs.")
        elif inputs.bias_symbol:
            text = _("The bias {bias} is added to the weighted sum of the inputs.")
        else:
            text = _("The bias {bias} has the constant input {input} = 1.")
        sentence = text.format(bias=inputs.weight(0), input=inputs.input(0))
        return [sentence] if self.learner.rule.train_bias else [sentence, _("It stays fixed.")]

    def _output(self) -> str:
        rule, a = self.learner.rule, indexed(self.working.symbols.sum)
        if rule.unit == "largest":
            return _(
                "Each class has its own weights. The output is the number of the class with the "
                "largest sum, and on a tie the lowest."
            )
        if rule.unit == "linear":
            return _("The output is the sum itself.")
        if rule.unit == "sigmoid":
            return _("The output is the sigmoid of the sum.")
        if self.learner.settings.at_zero == "wrong":
            text = _("The output is +1 if {above}, −1 if {below}, and else 0, which is wrong.")
            if not rule.dead_zone:
                return text.format(above=f"{a} > 0", below=f"{a} < 0")
            zone = self.learner.settings.zone_symbol
            output = text.format(above=f"{a} > {zone}", below=f"{a} < −{zone}")
            value = "\N{NO-BREAK SPACE}".join([zone, "=", given(rule.dead_zone)])
            width = _("The dead zone is {value}.").format(value=value)
            return f"{output} {width}"
        condition = f"{a} {'≥' if rule.at_zero == 1 else '>'} 0"
        text = _("The output is {high} if {condition}, and else {low}.")
        return text.format(high="+1" if rule.low else "1", condition=condition, low=given(rule.low))

    def _update(self) -> list[str]:
        rule, sentences = self.learner.rule, []
        if not self.working.single and not self.learner.smooth:
            text = _("The set {set} has the samples whose output is not their target.")
            sentences.append(text.format(set=self.working.set_symbol))
        if rule.unit == "largest":
            update = _(
                "The rate times a wrong sample is added to its class's weights, and taken from "
                "the winner's."
            )
        elif rule.by_label:
            update = _(
                "A wrong sample moves each weight by the rate times its target times its input."
            )
        else:
            update = _(
                "Each weight moves by the rate times the error e (target − output) times its input."
            )
        sentences.append(update)
        if self.working.single and rule.by_label:
            sentences.append(_("The error e is the target of a wrong sample, and else 0."))
        if rule.gain == 2:
            sentences.append(_("The squared error has no ½, so each move is doubled."))
        if not self.working.single:
            sentences.append(_("The samples' moves are added up, and made at once."))
        return sentences

    def targets(self) -> dict[str, Floats]:
        symbol = indexed(self.working.symbols.target)
        return {symbol: self.learner.targets + self.learner.multiclass}

    def drawing_task(self) -> str:
        if self.learner.multiclass:
            return _("Draw the borders between the classes after the last step.")
        return _("Draw the boundary after the last step.")

    def sketch(self, weights: Floats) -> Sketch:
        planes = [np.append(*self.learner.split(row)) for row in np.atleast_2d(weights)]
        if self.learner.multiclass:
            edges = []
            for i, j in combinations(range(len(planes)), 2):
                others = [planes[i] - each for k, each in enumerate(planes) if k not in (i, j)]
                edges.append(Edge(f"{i + 1} | {j + 1}", planes[i] - planes[j], others))
            return Sketch(edges)
        zone, a = self.learner.rule.dead_zone, indexed(self.working.symbols.sum)
        levels = sorted({-zone, zone})
        return Sketch([Edge(f"{a} = {given(z)}", planes[0] - (z, 0, 0)) for z in levels])
