from PySide6.QtWidgets import QListWidget, QPlainTextEdit


def test_each_part_shows_its_notice(app):
    shown = {}

    def read(dialog):
        parts = dialog.findChild(QListWidget)
        for i in range(parts.count()):
            parts.setCurrentRow(i)
            shown[parts.item(i).text()] = dialog.findChild(QPlainTextEdit).toPlainText()
        dialog.reject()

    app.answering(read).menu("Licences")
    assert "The STIX Fonts Project Authors" in shown["STIX"]
    assert "Unicode, Inc." in shown["ICU"]
    assert "Permission is hereby granted" in shown["HiGHS"]
    assert "Permission is hereby granted" in shown["latex2mathml"]  # needed only through ziamath
    assert {"Qt", "DejaVu", "NanumGothic", "numpy"} <= shown.keys()
    assert not {"pytest", "scipy"} & shown.keys()
