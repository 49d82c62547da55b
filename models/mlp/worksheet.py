"""What a worksheet says of backpropagation, and the lines that it asks to have drawn."""

from ..language import _
from ..numeric import Floats
from ..run.worksheet import Edge, Sketch, Worksheet, given, given_as
from ..working.markup import indexed
from ..working.printing import Formula
from .terms import MlpTerms


class MlpWorksheet(Worksheet[MlpTerms]):
    def step(self) -> list[str]:
        settings, units = self.learner.settings, self.working.units
        layers = [units[0].sources[self.working.bias :]]
        layers += [[u.symbol for u in units if u.layer == n] for n in range(self.working.last + 1)]
        chain = " → ".join(f"({', '.join(layer)})" for layer in layers)
        if not settings.bias:
            forward = _("Each unit takes the weighted sum of the layer before, with no bias.")
        elif settings.has_threshold:
            forward = _("Each unit takes its threshold from the weighted sum of the layer before.")
        else:
            forward = _("Each unit adds its bias to the weighted sum of the layer before.")
        sentences = [_("The layers are {chain}.").format(chain=chain), forward]
        if self.learner.by_hand:
            return [*sentences, _("Its output is +1 if that is 0 or more, and else −1.")]
        return [*sentences, self._functions(), *self._scaling(), *self._update()]

    def _scaling(self) -> list[str]:
        if not self.learner.settings.scales_targets:
            return []
        scale = self.learner.target_scale
        text = _("The targets {t} are scaled: in the data's units, each is {value}.")
        return [
            text.format(t=t, value=f"{given(offset)} + {given(unit)} × {t}")
            for t, offset, unit in zip(self.targets(), scale.offset, scale.unit, strict=True)
        ]

    def formulas(self) -> list[Formula]:
        """Add what the blackboard has no room for: the output layer's own sum and update."""
        working, formulas, last = self.working, super().formulas(), self.working.last
        if last:  # The first two formulas are those of the hidden units' sum and output.
            output_sum = working.sum(working.k, last, working.formula_index(last))
            formulas.insert(2, Formula.of(output_sum))
            formulas += working.update_formulas(last)
        if self.learner.by_hand:  # There is no phase for the error, but the table asks for it.
            formulas.append(Formula.of(working.cost()))
        return formulas

    def _functions(self) -> str:
        names = {
            "tanh": "tanh",
            "sigmoid": _("the sigmoid"),
            "relu": "ReLU",
            "linear": _("the identity"),
            "softmax": _("softmax"),
        }
        settings = self.learner.settings
        if not settings.hidden:
            return _("The output units then apply {output}.").format(output=names[settings.output])
        text = _("The hidden units then apply {hidden}, and the output units {output}.")
        return text.format(hidden=names[settings.activation], output=names[settings.output])

    def _update(self) -> list[str]:
        settings = self.learner.settings
        if settings.hidden:
            sentences = [
                _("Find δ for the output units, and then backwards, all with the old weights.")
            ]
        else:
            sentences = [_("Find δ for each output unit.")]
        if self.learner.absorbs_two:
            sentences.append(_("Leave the 2 from the square out of δ: it is folded into the rate."))
        sentences.append(
            _("Then each weight moves to lower the error E, by the rate times δ times its input.")
        )
        if not self.working.single:
            sentences.append(_("The samples' moves are added up, and made at once."))
        if settings.l2:
            text = _(
                "Once in each step, a weight that is no bias also loses the rate times λ times "
                "its old value, with {value}. E leaves this penalty out."
            )
            sentences.append(text.format(value=given_as("λ", settings.l2)))
        if settings.momentum:
            text = _(
                "Each weight also moves by μ times its previous change Δ′, with {value}. "
                "In the first step, Δ′ is 0."
            )
            sentences.append(text.format(value=given_as("μ", settings.momentum)))
        if settings.bias and not settings.train_bias:
            fixed = _("The thresholds stay fixed."), _("The biases stay fixed.")
            sentences.append(fixed[0] if settings.has_threshold else fixed[1])
        return sentences

    def targets(self) -> dict[str, Floats]:
        symbol, columns = self.working.symbols.target, self.learner.targets.T
        return {indexed(symbol, j if len(columns) > 1 else ""): t for j, t in enumerate(columns, 1)}

    def drawing_task(self) -> str:
        return _("For each unit that the inputs feed, draw where its sum is 0 after the last step.")

    def sketch(self, weights: Floats) -> Sketch:
        first = zip(self.working.units, self.learner.planes(weights, 0), strict=False)
        return Sketch([Edge(unit.symbol, plane) for unit, plane in first])
