"""The command line of scripts/demo."""

import argparse
import asyncio
import os
import secrets
import signal
import sys
import webbrowser
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import aiohttp
from homeassistant.const import RESTART_EXIT_CODE

from ..model import model_folder
from .check import Check
from .client import Client, MissError
from .demo import Demo
from .instance import Instance
from .satellite import Satellite
from .wake_check import WakeCheck

_USERNAME = "demo"


async def _run(instance: Instance, model: Path, options: argparse.Namespace) -> None:
    if task := asyncio.current_task():
        asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, task.cancel)
    password = secrets.token_hex(4)
    satellite = Satellite()
    async with aiohttp.ClientSession() as session:
        demo = Demo(instance, Client(session, instance.url))
        try:
            print("Starting Home Assistant with a small house and Own Words.")
            await demo.start(_USERNAME, password, model)
            if options.check:
                await Check(demo, satellite, via_wyoming=options.via == "wyoming").run()
                await WakeCheck(demo, satellite).run()
                print("\nEvery step passed.")
            else:
                await _serve(instance, password)
        finally:
            await instance.stop()
            satellite.stop()


async def _serve(instance: Instance, password: str) -> None:
    panel = f"{instance.url}/own-words"
    print(
        f"\nOpen {panel} and log in as {_USERNAME}, password {password}.",
        "Choose Start there. Or open Assist, press its microphone, say anything and",
        "switch on a light on the dashboard: from then on those words do that.",
        "Replies are written, not spoken. Ctrl+C stops the demo and erases it.",
        sep="\n",
    )
    if sys.stdout.isatty() and "SSH_TTY" not in os.environ:
        await asyncio.to_thread(webbrowser.open, panel)
    while await instance.wait() == RESTART_EXIT_CODE:
        await instance.start()


def main() -> None:
    """Run the demo in a folder of its own."""
    parser = argparse.ArgumentParser(
        prog="scripts/demo", description="Run Own Words in a real Home Assistant."
    )
    parser.add_argument(
        "--check", action="store_true", help="go through the main job, then exit"
    )
    parser.add_argument(
        "--via",
        choices=("entities", "wyoming"),
        default="entities",
        help="the way in that --check uses",
    )
    options = parser.parse_args()
    model = model_folder()
    with TemporaryDirectory(prefix="own-words-demo-") as folder:
        instance = Instance(Path(folder))
        try:
            with suppress(KeyboardInterrupt, asyncio.CancelledError):
                asyncio.run(_run(instance, model, options))
                return
            sys.exit("Stopped before the end." if options.check else None)
        except (MissError, aiohttp.ClientError) as error:
            print(f"\n{instance.log_tail()}", file=sys.stderr)
            sys.exit(f"\nFAILED: {error}")


if __name__ == "__main__":
    main()
