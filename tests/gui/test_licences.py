from gui.manual.reader import Reader


def test_each_part_shows_its_notice(app):
    reader, shown = app.menu("Licences").window.findChild(Reader), {}
    for i in range(reader.contents.count()):
        reader.contents.setCurrentRow(i)
        shown[reader.contents.item(i).text()] = reader.text.toPlainText()
    assert "The STIX Fonts Project Authors" in shown["STIX"]
    assert "Unicode, Inc." in shown["ICU"]
    assert "Permission is hereby granted" in shown["HiGHS"]
    assert "Permission is hereby granted" in shown["latex2mathml"]  # needed only through ziamath
    assert {"Qt", "DejaVu", "NanumGothic", "numpy"} <= shown.keys()
    assert not {"pytest", "scipy"} & shown.keys()
