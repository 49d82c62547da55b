"""Read the manual's pages from docs/, and divide them into sections."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from PySide6.QtGui import QTextBlock, QTextDocument

from models import RESOURCES
from models.language import current_language

DOCS = RESOURCES.parent / "docs"
NAMES = "using", "homework", "teaching", "mathematics", "tables", "files", "python"
FEATURES = QTextDocument.MarkdownFeature


def blocks_of(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def anchor_of(heading: str) -> str:
    """Return the name by which a link reaches a heading."""
    return re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-")


@dataclass
class Section:
    title: str
    level: int  # A page's title has level 1.
    text: str


@dataclass
class Page:
    """A page with a `file` is Markdown, and one without is plain text."""

    name: str
    text: str
    file: Path | None = None
    english: "Page | None" = None  # A translation has the same headings in the same order.

    def fill(self, document: QTextDocument) -> None:
        if self.file:
            features = FEATURES.MarkdownDialectGitHub | FEATURES.MarkdownNoHTML
            # Qt would spoil the first cell of a table that comes straight after a block of code.
            text = re.sub(
                r"^(```|    .*)\n\n(?=\|)", "\\1\n\n\N{ZERO WIDTH SPACE}\n\n", self.text, flags=re.M
            )
            document.setMarkdown(text, features)
        else:
            document.setPlainText(self.text)

    @cached_property
    def sections(self) -> list[Section]:
        if not self.file:
            return [Section(self.name, 1, f"{self.name}\n{self.text}")]
        self.fill(document := QTextDocument())
        sections: list[Section] = []
        for block in blocks_of(document):
            if level := block.blockFormat().headingLevel():
                sections.append(Section(block.text(), level, block.text()))
            elif sections:
                sections[-1].text += "\n" + block.text()
        return sections

    def section_at(self, anchor: str) -> int | None:
        """Return the number of the section that has this anchor, here or in the English page."""
        for page in filter(None, (self, self.english)):
            anchors = ["", *(anchor_of(section.title) for section in page.sections)]
            if anchor in anchors:
                return min(max(anchors.index(anchor) - 1, 0), len(self.sections) - 1)
        return None


def manual_pages() -> list[Page]:
    """Return each page in the user's language, or in English if there is no translation."""

    def read(file: Path, english: Page | None = None) -> Page:
        return Page(file.stem, file.read_text(encoding="utf-8"), file, english)

    pages = []
    for name in NAMES:
        english, translation = read(DOCS / f"{name}.md"), DOCS / current_language() / f"{name}.md"
        pages.append(read(translation, english) if translation.is_file() else english)
    return pages
