"""Teaches a wake name, then wakes a satellite that does nothing but stream."""

import numpy as np

from .client import MissError
from .demo import Demo
from .satellite import Satellite
from .speech import PHRASES, RATE, clip

_NAME = "hey_marigold"
_COMMAND = "fan_on"
_FAN = "fan.fan"
_PAUSE_SECONDS = 5


class WakeCheck:
    """Follows the main check, at the satellite that it connected."""

    def __init__(self, demo: Demo, satellite: Satellite) -> None:
        self._demo = demo
        self._client = demo.client
        self._satellite = satellite

    async def run(self) -> None:
        """Raise MissError at the first thing that does not happen."""
        print("\nWaking it with a name of the person's own")
        await self._use_wyoming_wake_with_wyoming_speech()
        for take in (1, 2, 3):
            await self._teach(_NAME, take, command="wake")
        await self._teach(_COMMAND, 1, command="on", entity_id=_FAN)
        for pause in (0, _PAUSE_SECONDS):
            await self._wake_and_command(pause)

    async def _use_wyoming_wake_with_wyoming_speech(self) -> None:
        listing = await self._client.command("assist_pipeline/pipeline/list")
        for pipeline in listing["pipelines"]:
            if (engine := pipeline["stt_engine"] or "").endswith("via_wyoming"):
                pipeline["pipeline_id"] = pipeline.pop("id")
                pipeline["wake_word_entity"] = engine.replace("stt.", "wake_word.")
                pipeline["wake_word_id"] = "taught_name"
                await self._client.command(
                    "assist_pipeline/pipeline/update", **pipeline
                )

    async def _teach(self, phrase: str, take: int, **meaning: str) -> None:
        (entry,) = await self._client.command("config_entries/get", domain="own_words")
        await self._client.until_state("assist_satellite", "idle")
        await self._client.post(
            "/api/services/own_words/teach",
            {"config_entry_id": entry["entry_id"], **meaning},
        )
        turn = await self._satellite.say(clip(phrase, take))
        print(f'  The person teaches "{PHRASES[phrase]}". The reply is "{turn.reply}"')

    async def _wake_and_command(self, pause_seconds: int) -> None:
        await self._client.post("/api/events/demo_reset", {"entity_id": _FAN})
        await self._client.until_state(_FAN, "off")
        await self._client.until_state("assist_satellite", "idle")
        gap = f"{pause_seconds} s later" if pause_seconds else "in the same breath"
        print(
            f'  The satellite streams other talk, "{PHRASES[_NAME]}",',
            f'and {gap} "{PHRASES[_COMMAND]}".',
        )
        # Each clip has a little silence at both ends, which one breath does not.
        name, command = clip(_NAME, 4)[: -RATE // 5], clip(_COMMAND, 2)[RATE // 4 :]
        pause = np.zeros(pause_seconds * RATE, np.int16)
        turn = await self._satellite.say(
            np.concatenate([clip("unrelated", 2), name, pause, command]), is_asleep=True
        )
        if not turn.has_woken or (await self._client.state(_FAN))["state"] != "on":
            raise MissError(f"It should have woken and turned {_FAN} on, but: {turn}")
        print(f'    It wakes, hears "{turn.transcript}", and {_FAN} goes on.')
