"""Say, for a report, how the data were read."""

from collections.abc import Iterator

from gui.widgets.names import dropped_rows_text, label_sentence
from models.data.leaks import LEAK, leaking
from models.data.photo_colours import sampling_note
from models.errors import listed, quoted
from models.language import _, ngettext
from models.run.experiment import Experiment


def how_read(experiment: Experiment) -> Iterator[str]:
    data = experiment.source
    if origin := data.origin:
        if origin.sheet:
            yield _("The sheet is {name}.").format(name=quoted(origin.sheet))
        if origin.encoding and not origin.encoding.startswith("utf"):
            yield _("The text was read as {name}.").format(name=origin.encoding.upper())
        if origin.header_row:
            yield _("Row {row} names the columns.").format(row=origin.header_row)
        if count := origin.skipped_rows:
            yield ngettext(
                "{count:,} row was skipped as no data.",
                "{count:,} rows were skipped as no data.",
                count,
            ).format(count=count)
        if origin.gap_codes:
            yield _("Read as gaps: {values}.").format(values=listed(origin.gap_codes))
        if origin.unused:
            yield _("Columns that are not used: {columns}.").format(columns=listed(origin.unused))
    if note := sampling_note(data):
        yield note
    if data.label and data.y is not None:
        yield label_sentence(
            origin.label_columns if origin and not data.edited else [data.word(data.label)]
        )
    if names := [header or str(place) for header, place in data.target_columns]:
        yield _("Targets: {names}.").format(names=listed(names))
    if data.edited:
        yield _("The data were edited afterwards.")
    if held := experiment.data.test and len(experiment.data.test.held_out):
        text = _("{held:,} rows are held out for testing, and {kept:,} are learned from.")
        yield text.format(held=held, kept=len(experiment.data))
    if data.test and data.test.file:
        yield _("Test rows come from {name}.").format(name=quoted(data.test.file))
    if data.test and data.test.dropped_rows:
        yield f"{_('Test rows')}: {dropped_rows_text(data.test.dropped_rows)}."
    if origin and data.y is not None and (leaks := leaking(list(data.x.T), data.y)):
        yield _(LEAK).format(columns=listed([data.features[i] for i in leaks], 4))
