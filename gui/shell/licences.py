"""Gather the licences of Neurochalk's parts, for the Help menu and for the bundle's recipe."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from gui.manual.pages import Page
from gui.manual.reader import Reader
from models import RESOURCES
from models.language import N_

if TYPE_CHECKING:
    from importlib.metadata import Distribution

_NOTICE = re.compile("licen[cs]e|copying|notice|legal code", re.IGNORECASE)  # It matches names.


def packages(name: str = "neurochalk") -> dict[str, "Distribution"]:
    """Return the installed packages that a package needs, directly or through others."""
    from importlib import metadata  # It is slow to load, and start-up does not need it.

    found: dict[str, Distribution] = {}
    with suppress(metadata.PackageNotFoundError):
        for requirement in metadata.requires(name) or []:
            needed = re.split(r"[^\w.-]", requirement)[0]
            if "extra" not in requirement.partition(";")[2]:
                for package in metadata.distributions(name=needed):
                    found |= {package.name.lower(): package, **packages(needed)}
    return found


def _read(file: Path) -> str:
    return file.read_text(encoding="utf-8", errors="replace")


def package_notice(package: "Distribution") -> str:
    """Return what a package says of itself, its licence files, and the Rust crates within it."""
    keys = "Summary", "License-Expression", "License"
    parts = [f"{package.name} {package.version}"]
    parts += [value for key in keys for value in package.metadata.get_all(key, [])]
    for file in package.files or []:
        if _NOTICE.search(file.name) and file.suffix not in (".py", ".pyc"):
            parts += [f"--- {file} ---", _read(Path(file.locate()))]
        elif file.name.endswith(".cyclonedx.json"):
            parts += [
                f"{crate['name']} {crate.get('version', '')}: {licence.get('expression', '')}\n"
                f"{crate.get('author', '')}".strip()
                for crate in json.loads(_read(Path(file.locate())))["components"]
                for licence in crate.get("licenses", [])
            ]
    return "\n\n".join(parts)


def notices() -> dict[str, str]:
    """Return each part's notice by the part's name. A bundle has them ready in a folder."""
    if getattr(sys, "frozen", False):
        return {file.stem: _read(file) for file in RESOURCES.parent.glob("licences/*.txt")}
    found = {name: package_notice(package) for name, package in packages().items()}
    found["HiGHS"] = found.pop("highspy", "")
    found["Iris, Wine, Digits"] = _read(RESOURCES / "data/CREDITS.txt")
    for file in (*RESOURCES.glob("licences/*.txt"), *RESOURCES.glob("fonts/*.txt")):
        name = file.stem.removesuffix("-LICENSE")
        found[name] = f"{found.get(name, '')}\n\n{_read(file)}".lstrip()
    for folder in (Path(sys.base_prefix), Path(json.__file__).parent.parent):
        with suppress(FileNotFoundError):
            found["Python"] = _read(folder / "LICENSE.txt")
    return {name: text for name, text in found.items() if text}


def show_licences(parent: QWidget) -> None:
    pages = [Page(name, text) for name, text in notices().items()]
    pages.sort(key=lambda page: page.name.casefold())
    Reader.over(parent, N_("Licences"), lambda: pages).appear()
