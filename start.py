"""Installs what is missing, then opens Neurochalk from this checkout, or runs its tests.

    python3 start.py [ARGUMENTS]          the app; the arguments are those of main.py
    python3 start.py --test [ARGUMENTS]   the tests; the arguments are pytest's
    python3 start.py --uv ARGUMENTS       any command of uv, which manages .venv

This file runs on Python 3.9 too, since uv fetches a newer one if it has to.
"""

import importlib.util
import os
import shutil
import subprocess
import sys
import venv
from pathlib import Path

from gui.shell.libraries import missing_libraries

ROOT = Path(__file__).resolve().parent
UV_HOME = ROOT / ".uv"  # an environment of its own, as a system's Python may refuse pip


def install_packages(packages: list[str]) -> None:
    """On Debian and Ubuntu. Elsewhere, or if this fails, the app names what it lacks."""
    if not packages or not shutil.which("apt-get"):
        return
    print("Installing system packages:", *packages, file=sys.stderr, flush=True)
    sudo = ["sudo"] if os.geteuid() != 0 and shutil.which("sudo") else []
    apt = [*sudo, "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
    subprocess.call([*apt, "update"], stdout=sys.stderr)
    subprocess.call([*apt, "install", "--no-install-recommends", *packages], stdout=sys.stderr)


def find_uv() -> str:
    programs = UV_HOME / ("Scripts" if sys.platform == "win32" else "bin")
    if found := shutil.which("uv") or shutil.which("uv", path=programs):
        return found
    if not importlib.util.find_spec("ensurepip"):
        install_packages(["python3-venv"])
        importlib.invalidate_caches()
    if not importlib.util.find_spec("ensurepip"):
        sys.exit("This Python cannot make an environment. Install python3-venv, or uv.")
    venv.create(UV_HOME, with_pip=True, symlinks=sys.platform != "win32")
    pip = [str(programs / "python"), "-m", "pip", "--quiet", "--disable-pip-version-check"]
    if subprocess.call([*pip, "install", "uv"], stdout=sys.stderr):
        sys.exit("uv could not be installed. The first start needs the internet.")
    return str(programs / "uv")


def main(arguments: list[str]) -> int:
    first, *rest = arguments or [""]
    if first == "--uv":
        return subprocess.call([find_uv(), *rest], cwd=ROOT)
    if sys.platform == "linux" and first != "run":
        missing = missing_libraries(x11=first not in ("--test", "export"))
        install_packages(list(missing.values()))
    if first == "--test":
        every_core = ["--numprocesses=auto", "--maxprocesses=8", "--dist=worksteal"]
        return subprocess.call([find_uv(), "run", "pytest", *every_core, *rest], cwd=ROOT)
    app = ["--project", str(ROOT), "--no-dev", str(ROOT / "main.py")]
    return subprocess.call([find_uv(), "run", *app, *arguments])


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)
