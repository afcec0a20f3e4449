"""The release zip, which unpacks into custom_components."""

import json
import zipfile
from pathlib import Path
from typing import Any

ROOT = Path(__file__).parents[3]
INTEGRATION = ROOT / "custom_components/own_words"


def manifest() -> dict[str, Any]:
    """Return the integration's manifest."""
    return dict(json.loads((INTEGRATION / "manifest.json").read_bytes()))


def build(path: Path) -> None:
    """Write the zip. It holds no times, so the same files give the same bytes."""
    files = {file.relative_to(INTEGRATION): file for file in INTEGRATION.rglob("*")}
    files[Path("LICENSE")] = ROOT / "LICENSE"
    path.parent.mkdir(exist_ok=True)
    with zipfile.ZipFile(path, "w") as archive:
        for name, file in sorted(files.items()):
            if file.is_file() and not any(map(_is_litter, name.parts)):
                member = zipfile.ZipInfo(f"{INTEGRATION.name}/{name.as_posix()}")
                member.external_attr = 0o644 << 16
                archive.writestr(member, file.read_bytes(), zipfile.ZIP_DEFLATED)


def _is_litter(name: str) -> bool:
    return name.startswith(".") or name == "__pycache__"
