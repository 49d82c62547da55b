"""Choose the pictures of a report, and draw them for paper."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from gui.export import pages
from gui.export.figure import SHARPNESS, OffscreenPage, image_of
from gui.open_tabs import TABS
from gui.som.dendrogram import Dendrogram
from gui.som.map_styles import STYLES, styles_for
from gui.widgets.theme import LIGHT, look
from gui.widgets.view import AnyScene
from models.export import measures as tables
from models.language import _
from models.run.snapshot import ViewState
from models.som.clusters import tree_of

PICTURE_WIDTH = 780  # Pictures are drawn this wide, and shrunk to the page.
MOST_PLANES = 12
NOT_PICTURED = "steps", "weights", "results", "clusters", "explore", "map"


@contextmanager
def _on_paper() -> Iterator[None]:
    """Draw in the light theme and at the normal size, whatever the window has."""
    usual = look.colours, look.scale
    look.colours, look.scale = LIGHT, 1.0
    try:
        yield
    finally:
        look.colours, look.scale = usual


def _pictured(scene: AnyScene) -> Iterator[tuple[str, str, ViewState]]:
    """Yield the title, the key and the state of each view that the report shows."""
    experiment, data = scene.frame.experiment, scene.frame.experiment.data
    kinds = TABS[experiment.model.name].views_for(experiment)
    view = replace(scene.view, chosen=None, probe=None, cell=None, chart=None, marks=())
    if "map" in kinds:
        suited = styles_for(scene.frame)
        styles = [view.map if view.map in suited else suited[0]]
        styles += ["planes"] * (2 < len(data.features) <= MOST_PLANES)
        for style in dict.fromkeys(styles):
            yield _(STYLES[style][0]), "map", replace(view, map=style)
        if len(data.features) > 2 and not view.chose_axes:
            view = replace(view, pca=True)
    is_slice = data.targets is not None and len(data.features) > 2  # It would show little.
    for key in dict.fromkeys(["plane", "regression", view.central, "curves"]):
        if key == "plane" and is_slice:
            continue
        if key in kinds and key not in NOT_PICTURED:
            yield _(kinds[key].title), key, view
    if data.targets is not None and len(data.features) == 1:  # With more, Regression shows this.
        yield _("Output against target"), "results", replace(view, results="fit")


def pictures(scene: AnyScene) -> list[str]:
    frame, images = scene.frame, list[tuple[str, QImage]]()
    with _on_paper():
        for title, key, view in _pictured(scene):
            size = QSize(600 if key == "plane" else PICTURE_WIDTH, 345)
            with OffscreenPage(size) as page:
                drawn = page.view_of(TABS[frame.learner.name], key, scene)
                page.lay_out([], drawn)
                page.settle([drawn], replace(scene, view=view))
                images.append((title, image_of(page)))
        if "clusters" in tables.measures_of(frame, scene.summary):
            with OffscreenPage(QSize(PICTURE_WIDTH, 240)) as page:
                page.lay_out([], tree := Dendrogram())
                tree.show_tree(tree_of(frame.state.weights), frame.learner.settings.clusters)
                images.append((tree.caption(), image_of(page)))
    caption = _("Figure {number}. {title}")
    return [
        pages.paragraph(caption.format(number=number, title=title))
        + pages.picture(image, image.width() * (pages.WIDTH - 6) // (SHARPNESS * PICTURE_WIDTH))
        for number, (title, image) in enumerate(images, 1)
    ]
