"""What the probe can do."""

import asyncio
import gc
import itertools
import time
from pathlib import Path

from homeassistant.core import HomeAssistant
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import entity_registry as er

_TICK_SECONDS = 0.002
_NOTABLE_SECONDS = 0.05
_AREAS = 50
_LIGHT_IN = 5
_IDLE_SHARE = 0.2
_CHANGES_AT_ONCE = 10


class Jobs:
    """Each returns something that JSON can carry."""

    def __init__(self, hass: HomeAssistant) -> None:
        self._hass = hass
        self._entity_ids: list[str] = []
        self._watching: asyncio.Task[None] | None = None
        self._churning: asyncio.Task[None] | None = None
        self._changes = 0
        self._collected_seconds = 0.0
        self._collection_began = 0.0
        self._holds = (0.0, 0.0)
        gc.callbacks.append(self._note_collection)

    async def add_entities(self, count: int) -> list[str]:
        """Add sensors and lights in many rooms, and return the lights' registry ids."""
        hass, lights = self._hass, []
        registry, first = er.async_get(hass), len(self._entity_ids)
        for number in range(first, first + count):
            domain = "sensor" if number % _LIGHT_IN else "light"
            room = f"Room {number // _LIGHT_IN % _AREAS}"
            name = f"{domain} {number}"
            entry = registry.async_get_or_create(
                domain, "probe", str(number), original_name=name
            )
            area = ar.async_get(hass).async_get_or_create(room)
            registry.async_update_entity(entry.entity_id, area_id=area.id)
            hass.states.async_set(entry.entity_id, "off", {"friendly_name": name})
            self._entity_ids.append(entry.entity_id)
            if domain == "light":
                lights.append(entry.id)
            await asyncio.sleep(0)
        return lights

    async def churn(self, per_second: int) -> None:
        """Change the added entities in turn, from now on; 0 stops that."""
        if self._churning:
            self._churning.cancel()
        if per_second:
            self._churning = asyncio.create_task(self._churn(per_second))

    async def cost_of_a_change(self, seconds: float) -> float:
        """Return the processor's seconds, on all threads, for each change."""
        before, changes = time.process_time(), self._changes
        await asyncio.sleep(seconds)
        return (time.process_time() - before) / (self._changes - changes)

    async def watch(self) -> None:
        """Begin to time the event loop."""
        self._holds = (0, 0)
        self._watching = asyncio.create_task(self._watch())

    async def longest_holds(self) -> tuple[float, float]:
        """Return the longest hold, and the longest apart from garbage collection."""
        if self._watching:
            self._watching.cancel()
        return self._holds

    async def unload(self) -> None:
        """Stop every person."""
        for entry in self._hass.config_entries.async_entries("own_words"):
            await self._hass.config_entries.async_unload(entry.entry_id)

    async def reload(self) -> float:
        """Start every person afresh, and return the seconds until all can listen."""
        began, entries = time.perf_counter(), self._hass.config_entries
        for entry in entries.async_entries("own_words"):
            await entries.async_reload(entry.entry_id)
        for entry in entries.async_entries("own_words"):
            profile = entry.runtime_data.profile
            while not await profile.async_wait_ready():
                if profile.problems:
                    raise RuntimeError(f"{entry.title}: {profile.problems}")
        return time.perf_counter() - began

    async def until_idle(self) -> None:
        """Wait for work in the background to end."""
        busy = 1.0
        while busy > _IDLE_SHARE:
            before = time.process_time()
            await asyncio.sleep(0.5)
            busy = (time.process_time() - before) / 0.5

    async def memory(self) -> tuple[float, int]:
        """Return the resident megabytes, and how many of Own Words' objects live."""
        gc.collect()
        ours = sum("own_words" in str(type(one).__module__) for one in gc.get_objects())
        status = await asyncio.to_thread(Path("/proc/self/status").read_text)
        return int(status.partition("VmRSS:")[2].split()[0]) / 1000, ours

    async def _churn(self, per_second: int) -> None:
        states, due = self._hass.states, time.perf_counter()
        in_turn = itertools.cycle(self._entity_ids)
        while True:
            for entity_id in itertools.islice(in_turn, _CHANGES_AT_ONCE):
                if old := states.get(entity_id):
                    new = "on" if old.state == "off" else "off"
                    states.async_set(entity_id, new, old.attributes)
                    self._changes += 1
            due += _CHANGES_AT_ONCE / per_second
            await asyncio.sleep(due - time.perf_counter())

    async def _watch(self) -> None:
        while True:
            before, collected = time.perf_counter(), self._collected_seconds
            await asyncio.sleep(_TICK_SECONDS)
            held = time.perf_counter() - before - _TICK_SECONDS
            # A collection in another thread may not have reported its end yet.
            await asyncio.sleep(_TICK_SECONDS * (held > _NOTABLE_SECONDS))
            rest = held - (self._collected_seconds - collected)
            self._holds = max(self._holds[0], held), max(self._holds[1], rest)

    def _note_collection(self, phase: str, _details: object) -> None:
        if phase == "start":
            self._collection_began = time.perf_counter()
        else:
            self._collected_seconds += time.perf_counter() - self._collection_began
