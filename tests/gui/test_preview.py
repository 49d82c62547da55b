import re
from functools import partial

import pytest
from PySide6.QtWidgets import QLabel, QPushButton, QWidget

from gui.data.preview import Preview
from models.tables.sheets import read_sheet, split_text
from models.tables.table import Role
from tests.models.test_table_roles import COATS, GATES, KINDS, birds

TABS = {"perceptron": "Perceptron", "som": "SOM", "mlp": "Hidden layer"}


@pytest.fixture
def preview(qtbot, write):
    qtbot.addWidget(parent := QWidget())
    parent.resize(1280, 660)

    def preview(content, pasted=False):
        read = (
            (lambda name: split_text(content))
            if pasted
            else partial(read_sheet, write(content, "t.csv"))
        )
        dialog = Preview(parent, "t.csv", read, TABS, "perceptron")
        dialog.show()
        return dialog

    return preview


def shown(dialog, kind):
    return {
        each.text(): each
        for each in dialog.doubts.findChildren(kind)
        if not each.parent().isHidden()
    }


def pick(combo, text):
    combo.activated.emit(combo.findText(text))


def test_one_click_settles_each_doubt(preview):
    dialog = preview(birds("kind,size,coat", KINDS, COATS))
    shown(dialog, QPushButton)["“coat”"].click()
    assert dialog.experiment.data.label == "coat"
    shown(dialog, QPushButton)["Use as features"].click()
    assert dialog.experiment.data.features == ("kind=heron", "size")
    assert not shown(dialog, QLabel)


def test_roles_outlast_a_change_of_decimal_mark(preview):
    dialog = preview(GATES)
    dialog.assign(2, Role.LABEL)
    pick(dialog.decimals, "Comma: 1.234,5")
    assert (dialog.experiment.data.label, dialog.experiment.data.features) == ("AND", ("x1", "x2"))


def test_an_ignored_label_is_not_replaced(preview):
    dialog = preview(GATES)
    dialog.assign(4, Role.IGNORED)
    assert (dialog.experiment.data.y, dialog.experiment.model.name) == (None, "som")


def test_targets_open_in_the_hidden_layer_tab(preview):
    dialog = preview(GATES)
    dialog.assign(2, Role.TARGET)
    dialog.assign(4, Role.TARGET)
    assert dialog.experiment.data.targets.tolist() == [[0, 0], [0, 1], [0, 1], [1, 0]]
    assert (dialog.models.count(), dialog.experiment.model.name) == (1, "mlp")
    dialog.assign(3, Role.LABEL)
    assert (dialog.experiment.data.targets, dialog.experiment.data.label) == (None, "OR")


def test_text_that_cannot_be_decoded_waits_for_its_encoding(preview):
    dialog = preview("長さ、幅,重さ①　\n1.5,2\n2.5,7\n".encode("cp932") + b"# \x81\xfc\x81\x7e\n")
    assert "encoding" in dialog.error.text()
    assert not dialog.ok.isEnabled()
    pick(dialog.encodings, "Japanese (Shift-JIS)")
    assert dialog.experiment.data.features[0] == "長さ、幅"
    pick(dialog.encodings, "UTF-8")
    assert (dialog.ok.isEnabled(), dialog.encodings.isVisible()) == (False, True)


def test_pasted_text_has_no_encoding(preview):
    assert not preview(GATES, pasted=True).encodings.isVisible()


def test_the_starting_settings_are_said(preview):
    dialog = preview("a,kind\n" + "".join(f"{k}.5,{'pq'[k > 9]}\n" for k in range(30)))
    pick(dialog.models, "Hidden layer")
    assert re.search("Scaling: Standard · .*Hidden units: 8", dialog.summary.text())
    assert dialog.experiment.settings.order == "shuffled"


def test_a_table_without_a_label_points_to_the_target_role(preview):
    dialog = preview("a,b\n0.1,1.5\n0.7,2.25\n1.3,0.4\n2.9,3.1\n")
    assert "To train a network, make a column the Target." in dialog.summary.text()
    dialog.assign(1, Role.TARGET)
    assert dialog.experiment.model.name == "mlp"
    assert "Target." not in dialog.summary.text()
