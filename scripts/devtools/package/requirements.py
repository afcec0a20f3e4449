"""The manifest's requirements, as Home Assistant will meet them."""

import subprocess
import sys
from pathlib import Path

import homeassistant

from ..demo.client import MissError
from .archive import ROOT, manifest

_CONSTRAINTS = Path(homeassistant.__file__).with_name("package_constraints.txt")
_PINS = ROOT / "scripts/requirements"
_SCRIPTS_ONLY = "soundfile"


def check_musl_wheels(processor: str) -> int:
    """Resolve for Home Assistant OS, which compiles nothing; count the packages."""
    resolved = _uv(
        *("pip", "compile", "-", "--no-header", "--no-annotate"),
        *("--only-binary", ":all:", "--constraint", _CONSTRAINTS),
        *("--python-platform", f"{processor}-unknown-linux-musl"),
        lines=manifest()["requirements"],
    )
    return len(resolved.splitlines())


def clean_python(folder: Path) -> Path:
    """Install Home Assistant and Assist, with nothing that the manifest asks for."""
    python = folder / "bin/python"
    _uv("venv", "--python", sys.executable, folder)
    install = ("pip", "install", "--python", python, "-r")
    _uv(*install, _PINS / "frontend.txt")
    left_out = {*manifest()["requirements"], _SCRIPTS_ONLY}
    lines = (_PINS / "runtime.txt").read_text().splitlines()
    theirs = [line for line in lines if line not in left_out]
    _uv(*install, "-", "--constraint", _CONSTRAINTS, lines=theirs)
    return python


def missing_from(python: Path) -> list[str]:
    """Return the manifest's requirements that a Python does not have."""
    frozen = _uv("pip", "freeze", "--python", python).splitlines()
    installed = {line.partition("==")[0] for line in frozen}
    return [name for name in manifest()["requirements"] if name not in installed]


def _uv(*arguments: str | Path, lines: list[str] | None = None) -> str:
    result = subprocess.run(
        ["uv", "--system-certs", *arguments],
        input="\n".join(lines or ()),
        capture_output=True,
        text=True,
        check=False,
    )
    if result.returncode:
        raise MissError(result.stderr)
    return result.stdout
