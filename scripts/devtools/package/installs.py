"""Installs Own Words outside the checkout, and goes through the main job there."""

import asyncio
import json
import shutil
import subprocess
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp

from ..demo.check import Check
from ..demo.client import MissError
from ..demo.demo import running_demo
from ..demo.instance import Instance
from ..demo.satellite import Satellite
from .archive import ROOT
from .requirements import clean_python, missing_from

_HACS_MANIFEST_KEYS = {
    "codeowners",
    "documentation",
    "domain",
    "issue_tracker",
    "name",
    "version",
}


def install_as_hacs(components: Path) -> None:
    """Clone the last commit, and keep the one folder that HACS would."""
    with TemporaryDirectory() as folder:
        clone = Path(folder)
        subprocess.run(
            ["git", "clone", "--quiet", "--depth=1", ROOT.as_uri(), clone], check=True
        )
        [integration] = (clone / "custom_components").glob("*/")
        manifest = json.loads((integration / "manifest.json").read_bytes())
        needed = (clone / "hacs.json", integration / "brand/icon.png")
        if absent := [
            *(_HACS_MANIFEST_KEYS - manifest.keys()),
            *(path.name for path in needed if not path.exists()),
        ]:
            raise MissError(f"HACS needs {', '.join(absent)}.")
        shutil.copytree(integration, components / manifest["domain"])


def check_install(
    install: Callable[[Path], None], model: Path | None, *, via_wyoming: bool
) -> None:
    """Raise MissError unless an installation into a clean instance works."""
    with TemporaryDirectory(prefix="own-words-install-") as name:
        folder = Path(name)
        python = clean_python(folder / "python")
        if not (missing := missing_from(python)):
            raise MissError("The clean instance has every requirement already.")
        print(f"Home Assistant has to install {', '.join(missing)}.")
        components = folder / "config/custom_components"
        components.mkdir(parents=True)
        install(components)
        if not (components / "own_words/manifest.json").exists():
            raise MissError("The installation is not in custom_components/own_words.")
        instance = Instance(components.parent, python, installs_requirements=True)
        try:
            asyncio.run(_main_job(instance, model, via_wyoming=via_wyoming))
        except (MissError, aiohttp.ClientError) as error:
            raise MissError(f"{error}\n\n{instance.log_tail()}") from error
        if missing := missing_from(python):
            raise MissError(f"Home Assistant did not install {', '.join(missing)}.")


async def _main_job(
    instance: Instance, model: Path | None, *, via_wyoming: bool
) -> None:
    satellite = Satellite()
    try:
        async with running_demo(instance, model) as demo:
            await Check(demo, satellite, via_wyoming=via_wyoming).run()
    finally:
        satellite.stop()
