"""Sets the demo up through Home Assistant's API, as a person would in its pages."""

import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from .client import Client, Json, MissError, eventually
from .instance import HOST, Instance
from .satellite import Satellite

PERSON = "Demo"

_OVER_WYOMING = "own_words_demo_via_wyoming"


@dataclass(slots=True)
class Demo:
    """A running demo house."""

    instance: Instance
    client: Client

    async def start(self, username: str, password: str, model: Path | None) -> None:
        """Boot a new Home Assistant and add Own Words as its preferred assistant.

        With no folder for the model, set-up downloads it.
        """
        self.instance.prepare()
        await self.instance.start()
        await self._until_served("/api/onboarding")
        await self.client.make_owner(username, password)
        await self._until_running()
        await self.add_person(PERSON, model)
        assistant = await self.assistant()
        await self.client.command(
            "assist_pipeline/pipeline/set_preferred", pipeline_id=assistant["id"]
        )

    async def add_person(self, name: str, model: Path | None) -> None:
        """Go through set-up."""
        person = {"name": name, "language": "en", "model_folder": str(model or "")}
        await self.client.run_flow("own_words", person, {})

    async def restart(self) -> None:
        """Stop the process and start another on the same folder."""
        await self.instance.stop()
        await self.instance.start()
        await self._until_running()

    async def assistant(self, person: str = PERSON) -> Json:
        """Return the pipeline that set-up made."""

        async def find() -> Json:
            listing = await self.client.command("assist_pipeline/pipeline/list")
            ours = (one for one in listing["pipelines"] if person in one["name"])
            return next((one for one in ours if one["tts_engine"]), None)

        return await eventually("the assistant that set-up makes", find)

    async def add_wyoming_assistant(self) -> Json:
        """Make a second pipeline, on the Wyoming integration's two entities."""
        await self.until_wyoming_is_ready()
        settings = await self.assistant()
        del settings["id"]
        settings |= {
            "name": "Through Wyoming",
            "stt_engine": f"stt.{_OVER_WYOMING}",
            "conversation_engine": f"conversation.{_OVER_WYOMING}",
            "conversation_language": "en",
        }
        return await self.client.command("assist_pipeline/pipeline/create", **settings)

    async def until_wyoming_is_ready(self) -> None:
        """Wait for the Wyoming integration to have loaded our server, once."""

        async def loaded() -> bool:
            entries = await self.client.command("config_entries/get", domain="wyoming")
            ours = [one["state"] for one in entries if PERSON in one["title"]]
            return ours == ["loaded"]

        await eventually("one loaded Wyoming entry for Own Words", loaded)

    async def add_satellite(self, satellite: Satellite, assistant: Json) -> None:
        """Connect a satellite and give it an assistant."""
        port = await satellite.start()
        await self.client.run_flow("wyoming", {"host": HOST, "port": port})
        selector = await self.client.until_state("select", "preferred")
        await self.client.post(
            "/api/services/select/select_option",
            {"entity_id": selector, "option": assistant["name"]},
        )

    async def _until_running(self) -> None:
        async def is_running() -> bool:
            return bool((await self._until_served("/api/config"))["state"] == "RUNNING")

        await eventually("Home Assistant to finish starting", is_running)

    async def _until_served(self, path: str) -> Json:
        async def fetch() -> Json:
            if not self.instance.is_running:
                raise MissError("Home Assistant stopped by itself.")
            try:
                return await self.client.get(path)
            except aiohttp.ClientError:
                return None

        return await eventually("Home Assistant to answer", fetch)


@asynccontextmanager
async def running_demo(instance: Instance, model: Path | None) -> AsyncIterator[Demo]:
    """Start a demo that nobody will log in to, and stop it afterwards."""
    async with aiohttp.ClientSession() as session:
        demo = Demo(instance, Client(session, instance.url))
        try:
            await demo.start("demo", secrets.token_hex(), model)
            yield demo
        finally:
            await instance.stop()
