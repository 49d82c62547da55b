"""Name the things on screen. The names are plain text."""

import re
from collections.abc import Sequence

from models.data.dataset import Dataset
from models.errors import listed
from models.language import _, ngettext
from models.working.digits import symbol


def shortened(text: str, longest: int) -> str:
    return text if len(text) <= longest else text[: longest - 1] + "…"


def feature_name(data: Dataset, index: int, letter: str = "x") -> str:
    name = data.features[index]
    return symbol(letter, index + 1) if name == f"x{index + 1}" else data.word(name)


def feature_with_symbol(data: Dataset, index: int, letter: str = "x") -> str:
    """Return the symbol that the blackboard uses, and the column's name if it has one."""
    short, name = symbol(letter, index + 1), shortened(feature_name(data, index, letter), 24)
    return short if name == short else f"{short} {name}"


def axis_symbol(name: str) -> str:
    return re.split("[ ,]", name)[0]


def data_title(data: Dataset) -> str:
    title = data.word(data.title)
    if not title:
        return _("Own data")
    return _("{title}, edited").format(title=title) if data.edited else title


def dropped_rows_text(count: int) -> str:
    text = ngettext("{count:,} row dropped for a gap", "{count:,} rows dropped for gaps", count)
    return text.format(count=count)


def cluster_name(cluster: int) -> str:
    return _("cluster {number}").format(number=cluster + 1)


def clusters_text(count: int) -> str:
    text = ngettext("{count:,} cluster", "{count:,} clusters", count)
    return text.format(count=count) if count else _("No clusters")


def counted(count: int) -> str:
    return ngettext("{count:,} sample", "{count:,} samples", count).format(count=count)


def label_sentence(columns: Sequence[str]) -> str:
    if len(columns) > 1:
        return _("The label is the one of {names} that holds a 1.").format(names=listed(columns, 6))
    return _("The label is {name}.").format(name=listed(columns))


def data_facts(data: Dataset) -> list[str]:
    rows, features = len(data), len(data.features)
    facts = [
        counted(rows),
        ngettext("{count:,} feature", "{count:,} features", features).format(count=features),
    ]
    if data.dropped_rows:
        facts.append(dropped_rows_text(data.dropped_rows))
    if data.test:
        tests = ngettext("{count:,} test row", "{count:,} test rows", len(data.test))
        facts.append(tests.format(count=len(data.test)))
    return facts
