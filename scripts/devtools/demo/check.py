"""Goes through the main job as a person would, and says each step aloud."""

import asyncio
import re

from homeassistant.helpers.entity import CONTEXT_RECENT_TIME_SECONDS

from .client import MissError, eventually
from .demo import Demo
from .satellite import Satellite, Turn
from .speech import PHRASES, clip

LAMP = "light.desk_lamp"
READING_LIGHT = "light.reading_light"
FAN = "fan.fan"

_NEW_NAME = "Coffee table lamp"
_NAME_SECONDS = 1
"""How soon a change to the house must be followed."""

_ACTIVITY = "event.own_words_demo_activity"
_LESSONS = "sensor.own_words_demo_lessons"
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
        await self._use_names()
        await self._combine_words()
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
        await self._say("let_me_see", 1, then_on=set())
        await self._flip_to_teach(LAMP)
        await self._switch_off_by_automation(LAMP)
        await self._say("let_me_see", 2, then_on={LAMP})
        await self._switch_off_by_automation(LAMP)
        await self._say("unrelated", 1, then_on=set())

    async def _restart_and_use(self) -> None:
        print("\nRestarting Home Assistant")
        await self._demo.restart()
        await self._demo.until_wyoming_is_ready()
        await self._say("let_me_see", 3, then_on={LAMP})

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

    async def _use_names(self) -> None:
        print("\nSpeaking to a device by its name, with no lesson")
        await self._switch_off_by_automation(READING_LIGHT)
        lessons = (await self._client.state(_LESSONS))["state"]
        await self._say("turn_on_the_desk_lamp", 1, then_on={LAMP})
        await self._switch_off_by_automation(LAMP)
        await self._rename(LAMP, _NEW_NAME)
        await self._say("turn_on_the_desk_lamp", 2, then_on=set())
        await self._say("turn_on_the_coffee_table_lamp", 1, then_on={LAMP})
        await self._switch_off_by_automation(LAMP)
        if (await self._client.state(_LESSONS))["state"] != lessons:
            raise MissError("Speaking by name should have needed no lesson.")
        await self._rename(LAMP, None)

    async def _combine_words(self) -> None:
        print("\nA combination that was never taught")
        print("  Commands by name are turned off, so only the lessons can explain it.")
        await self._set_names(are_on=False)
        # Home Assistant lays a lamp's changes to its last automation for this long.
        await asyncio.sleep(CONTEXT_RECENT_TIME_SECONDS)
        for phrase, entity_id in (
            ("lamp_on", LAMP),
            ("lamp_off", LAMP),
            ("fan_on", FAN),
        ):
            await self._say(phrase, 1, then_on=await self._devices_on())
            await self._flip_to_teach(entity_id)
        await self._say("fan_off", 1, then_on=set())
        await self._set_names(are_on=True)

    async def _rename(self, entity_id: str, name: str | None) -> None:
        print(f"  {entity_id} is renamed {f'to "{name}"' if name else 'as it was'}.")
        await self._client.command(
            "config/entity_registry/update", entity_id=entity_id, name=name
        )
        await asyncio.sleep(_NAME_SECONDS)

    async def _set_names(self, *, are_on: bool) -> None:
        """Go through the options, and wait for the person to be loaded again."""
        client, flows = self._client, "/api/config/config_entries/options/flow"
        (entry,) = await client.command("config_entries/get", domain="own_words")
        before = (await client.state(_LESSONS))["last_changed"]
        menu = await client.post(flows, {"handler": entry["entry_id"]})
        for answer in (
            {"next_step_id": "names"},
            {"use_names": are_on, "fallback": "none"},
        ):
            await client.post(f"{flows}/{menu['flow_id']}", answer)

        async def is_back() -> bool:
            (entry,) = await client.command("config_entries/get", domain="own_words")
            has_left = (await client.state(_LESSONS))["last_changed"] != before
            return bool(has_left and entry["state"] == "loaded")

        await eventually("Own Words to load again", is_back)
        await self._demo.until_wyoming_is_ready()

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
