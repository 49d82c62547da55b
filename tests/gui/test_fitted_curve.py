"""A table with one feature and one numeric target opens as a curve, with its own names."""

from PySide6.QtGui import QPainter, QPicture

from models.tables.table import Role

HOUSES = "area,price\n" + "".join(f"{area},{area * 25_000}\n" for area in range(30, 200, 10))


def numbers_drawn(axis):
    with QPainter(picture := QPicture()) as painter:
        texts = axis.generateDrawSpecs(painter)[2]
    del picture
    return [text for _box, _flags, text in texts]


def test_prices_open_as_a_curve_whose_axis_has_their_name_and_numbers(app, write):
    def choose_target(preview):
        preview.assign(1, Role.TARGET)
        preview.accept()

    app.answering(choose_target).window.documents.open(write(HOUSES, "houses.csv"))
    view = app.settle().slots.centre.view
    assert view.key == "regression"
    axis = view.plot.getAxis("left")
    assert (view.plot.getAxis("bottom").labelText, axis.labelText) == ("area", "price")
    assert "2000000" in numbers_drawn(axis)
    app.click(app.slots.restore).settle()
    assert app.slots.side.view is view
    assert numbers_drawn(axis)
