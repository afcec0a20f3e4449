"""Goes through the main job as a person would, and says each step aloud."""

import re

from .client import MissError, eventually
from .demo import Demo
from .satellite import Satellite, Turn
from .speech import PHRASES, clip

LAMP = "light.desk_lamp"
READING_LIGHT = "light.reading_light"

_ACTIVITY = "event.own_words_demo_activity"
_DEVICES = ("light.", "fan.", "switch.kettle")
_OUR_LOG_FAULT = re.compile(
    r"^.*(ERROR .*custom_components.own_words|custom_components/own_words/).*$",
    re.MULTILINE,
)


class Check:
    """A person at a satellite, and a carer at the wall switches."""

    def __init__(self, demo: Demo, satellite: Satellite, *, via_wyoming: bool) -> None:
        self._demo = demo
        self._client = demo.client
        self._satellite = satellite
        self._via_wyoming = via_wyoming

    async def run(self) -> None:
        """Raise MissError at the first thing that does not happen."""
        await self._connect()
        await self._teach_and_use()
        await self._restart_and_use()
        await self._correct()
        if fault := _OUR_LOG_FAULT.search(self._demo.instance.log.read_text()):
            raise MissError(f"Home Assistant logged: {fault[0]}")

    async def _connect(self) -> None:
        assistant = await (
            self._demo.add_wyoming_assistant()
            if self._via_wyoming
            else self._demo.assistant()
        )
        await self._demo.add_satellite(self._satellite, assistant)
        print(
            f"A simulated satellite in the office uses {assistant['stt_engine']}.",
            "All speech below is synthesised.",
        )

    async def _teach_and_use(self) -> None:
        print("\nTeaching a command")
        await self._say("lamp_on", 1, then_on=set())
        await self._flip_to_teach(LAMP)
        await self._switch_off_by_automation(LAMP)
        await self._say("lamp_on", 2, then_on={LAMP})
        await self._switch_off_by_automation(LAMP)
        await self._say("unrelated", 1, then_on=set())

    async def _restart_and_use(self) -> None:
        print("\nRestarting Home Assistant")
        await self._demo.restart()
        await self._demo.until_wyoming_is_ready()
        await self._say("lamp_on", 3, then_on={LAMP})

    async def _correct(self) -> None:
        print("\nCorrecting a mistake: the wrong light is taught by accident")
        await self._switch_off_by_automation(LAMP)
        await self._say("time_to_read", 1, then_on=set())
        await self._flip_to_teach(LAMP)
        await self._switch_off_by_automation(LAMP)
        await self._say("time_to_read", 2, then_on={LAMP})
        await self._flip(LAMP)
        await self._flip_to_teach(READING_LIGHT)
        await self._switch_off_by_automation(READING_LIGHT)
        turn = await self._speak("time_to_read", 3)
        if "Did you mean turn on Reading light" in (turn.reply or ""):
            await self._expect_on(set(), before=set())
            print("  Two lessons disagree, so it asks once. The switch is the answer.")
            await self._flip_to_teach(READING_LIGHT)
        else:
            await self._expect_on({READING_LIGHT}, before=set())
        await self._switch_off_by_automation(READING_LIGHT)
        await self._say("time_to_read", 4, then_on={READING_LIGHT})

    async def _say(self, phrase: str, take: int, *, then_on: set[str]) -> None:
        before = await self._devices_on()
        await self._speak(phrase, take)
        await self._expect_on(then_on, before=before)

    async def _speak(self, phrase: str, take: int) -> Turn:
        await self._client.until_state("assist_satellite", "idle")
        print(f'  The person says "{PHRASES[phrase]}" (take {take}).')
        turn = await self._satellite.say(clip(phrase, take))
        print(f'    Heard as "{turn.transcript}". The reply is "{turn.reply}"')
        return turn

    async def _expect_on(self, wanted: set[str], *, before: set[str]) -> None:
        after = await self._devices_on()
        if after != wanted:
            raise MissError(f"{sorted(wanted)} should be on, but {sorted(after)} is.")
        for entity_id in sorted(before ^ after):
            print(f"    {entity_id} went {'on' if entity_id in after else 'off'}.")
        if before == after:
            print("    Nothing was switched.")

    async def _flip(self, entity_id: str) -> None:
        print(f"  A carer flips the wall switch of {entity_id}.")
        await self._client.command("demo_house/wall_switch", entity_id=entity_id)

    async def _flip_to_teach(self, entity_id: str) -> None:
        played = self._satellite.sounds_played
        await self._flip(entity_id)

        async def lesson() -> str | None:
            event = (await self._client.state(_ACTIVITY))["attributes"]
            is_ours = event["event_type"] == "learned" and entity_id in event["targets"]
            has_announced = self._satellite.sounds_played > played
            return event["command"] if is_ours and has_announced else None

        command = await eventually("a lesson, and the satellite to say so", lesson)
        print(f'    It learns "{command}", and the satellite says so.')

    async def _switch_off_by_automation(self, entity_id: str) -> None:
        """Reset the house in the one way that must neither teach nor correct."""
        print(f"  An automation turns {entity_id} off.")
        await self._client.post("/api/events/demo_reset", {"entity_id": entity_id})
        await self._client.until_state(entity_id, "off")

    async def _devices_on(self) -> set[str]:
        return {
            state["entity_id"]
            for state in await self._client.get("/api/states")
            if state["entity_id"].startswith(_DEVICES) and state["state"] == "on"
        }
