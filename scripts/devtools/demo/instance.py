"""A Home Assistant process of the demo's own, on loopback."""

import asyncio
import json
import os
import socket
import sys
from pathlib import Path

from homeassistant.components.http.config import HTTP_STORAGE_SCHEMA, STORAGE_VERSION
from homeassistant.components.onboarding.const import STEPS

HOST = "127.0.0.1"

_HERE = Path(__file__).parent
_ROOT = _HERE.parents[2]
_ALL_BUT_FRONTEND = "--skip-pip-packages=home-assistant-frontend"
_STOP_SECONDS = 60
_LOG_LINES_SHOWN = 40

_CONFIGURATION = """\
homeassistant:
  name: Demo house
  country: GB
  internal_url: URL
assist_pipeline:
automation:
  - alias: Switch a device off on request
    triggers:
      - trigger: event
        event_type: demo_reset
    actions:
      - action: homeassistant.turn_off
        target:
          entity_id: "{{ trigger.event.data.entity_id }}"
"""


class Instance:
    """A configuration folder, and the process that runs on it."""

    def __init__(
        self,
        folder: Path,
        python: Path | str = sys.executable,
        *,
        installs_requirements: bool = False,
    ) -> None:
        self.folder = folder
        self._python = python
        self._pip = _ALL_BUT_FRONTEND if installs_requirements else "--skip-pip"
        self.helpers = [_HERE / "demo_house"]
        """The folders of integrations that are set up beside Own Words."""
        self.log = folder / "output.log"
        with socket.create_server((HOST, 0)) as probe:
            self._port = probe.getsockname()[1]
        self.url = f"http://{HOST}:{self._port}"
        self._process: asyncio.subprocess.Process | None = None

    def prepare(self) -> None:
        """Write the configuration, and link the integrations that the folder lacks."""
        components = self.folder / "custom_components"
        components.mkdir(exist_ok=True)
        for source in (_ROOT / "custom_components/own_words", *self.helpers):
            if not (components / source.name).exists():
                (components / source.name).symlink_to(source)
        (self.folder / "configuration.yaml").write_text(
            _CONFIGURATION.replace("URL", self.url)
            + "".join(f"{helper.name}:\n" for helper in self.helpers)
        )
        # In YAML the address would fall back to every interface after five minutes.
        http = HTTP_STORAGE_SCHEMA({"server_host": [HOST], "server_port": self._port})
        stable = {**http, "created_at": None, "error": None, "error_message": None}
        settings = {"stable": stable, "pending": None, "yaml_migration_done": True}
        self._store("http", STORAGE_VERSION, settings)
        # Only the first user is left to make: the other steps go to the internet.
        self._store("onboarding", 4, {"done": [s for s in STEPS if s != "user"]})

    @property
    def is_running(self) -> bool:
        """Tell whether the process is alive."""
        return self._process is not None and self._process.returncode is None

    def log_tail(self) -> str:
        """Return the end of the log, to show with a failure."""
        lines = self.log.read_text().splitlines()[-_LOG_LINES_SHOWN:]
        return "\n".join(["The end of Home Assistant's log:", *lines])

    async def start(self) -> None:
        """Start the process, without waiting for it to answer."""
        # With the checkout on the path, it would hide this folder's integrations.
        environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"}
        with self.log.open("ab") as log:
            self._process = await asyncio.create_subprocess_exec(
                *(self._python, "-P", _HERE / "boot.py"),
                *("--config", self.folder, self._pip, "--log-no-color"),
                env=environment,
                stdout=log,
                stderr=log,
            )

    async def wait(self) -> int | None:
        """Return the process's exit code, once it has one."""
        return await self._process.wait() if self._process else None

    async def stop(self) -> None:
        """Stop the process as a service manager would."""
        if self._process is None or not self.is_running:
            return
        self._process.terminate()
        try:
            await asyncio.wait_for(self._process.wait(), _STOP_SECONDS)
        except TimeoutError:
            self._process.kill()
            await self._process.wait()
            raise

    def _store(self, key: str, version: int, data: object) -> None:
        path = self.folder / ".storage" / key
        path.parent.mkdir(exist_ok=True)
        path.write_text(json.dumps({"version": version, "key": key, "data": data}))
