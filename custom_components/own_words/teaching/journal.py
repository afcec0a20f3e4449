"""What was heard lately, kept in memory so that a carer can say what it meant."""

import uuid
from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import datetime

from homeassistant.core import CALLBACK_TYPE, HassJob, callback
from homeassistant.helpers.event import async_call_later

from ..engine.decision import Decision, Verdict
from ..engine.frame import Frame
from ..home import clock
from .exchange import Happening, Kind, Utterance
from .person import Person

KEPT_SECONDS = 24 * 3600
MOST_ENTRIES = 50
MOST_BYTES = 20_000_000

_MOST_TRIES = 6
_MOST_COMPARED = 5
_SAME_OCCASION_SECONDS = 600


@dataclass(slots=True)
class Try:
    """One utterance, and what came of it."""

    id: str
    time: float
    decision: Decision
    speech: Utterance | None
    """None if nobody spoke, or learning was paused."""

    outcomes: dict[Kind, Frame] = field(default_factory=dict)


@dataclass(slots=True, eq=False)
class Entry:
    """Tries at the same words, oldest first."""

    satellite_id: str | None
    tries: list[Try]
    id: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def last(self) -> Try:
        """Return the latest try."""
        return self.tries[-1]

    @property
    def is_open(self) -> bool:
        """Return whether the person has still not got what they asked for."""
        outcomes = self.last.outcomes
        if Kind.LEARNED in outcomes or self.last.speech is None:
            return False
        is_sure = self.last.decision.verdict is Verdict.ACT
        return Kind.CORRECTED in outcomes or not (is_sure or Kind.ACTED in outcomes)


class Journal:
    """Bounded in entries, in bytes and in age."""

    def __init__(self, person: Person, on_change: Callable[[], None]) -> None:
        self._person = person
        self._on_change = on_change
        self.entries: list[Entry] = []
        """Oldest first."""
        self._cancel_timer: CALLBACK_TYPE | None = None

    def find(self, entry_id: str) -> Entry | None:
        """Return an entry, if it is still kept."""
        return next((entry for entry in self.entries if entry.id == entry_id), None)

    def find_try(self, try_id: str) -> Try | None:
        """Return a try, if it is still kept."""
        tries = (one for entry in self.entries for one in entry.tries)
        return next((one for one in tries if one.id == try_id), None)

    def note(self, happening: Happening) -> None:
        """Take something that happened to the profile."""
        utterance = happening.utterance
        if happening.kind is Kind.HEARD and utterance:
            self._add(utterance, happening.satellite_id)
        elif happening.frame and (one := self._try_behind(happening)):
            one.outcomes[happening.kind] = happening.frame
        self._tidy()

    def remove(self, *entries: Entry) -> None:
        """Forget some entries and their recordings."""
        self.entries = [entry for entry in self.entries if entry not in entries]
        self._tidy()

    def _try_behind(self, happening: Happening) -> Try | None:
        if happening.utterance:
            return self.find_try(happening.utterance.id)
        # Questions, and deeds while learning is paused, carry no speech.
        here = [e for e in self.entries if e.satellite_id == happening.satellite_id]
        is_latest = here and not here[-1].last.outcomes
        if is_latest and happening.kind in {Kind.ASKED, Kind.ACTED}:
            return here[-1].last
        return None

    def _add(self, utterance: Utterance, satellite_id: str | None) -> None:
        is_kept = utterance.sound is not None and self._person.learning
        speech = utterance if is_kept else None
        one = Try(utterance.id, utterance.started, utterance.decision, speech)
        earlier = [
            entry
            for entry in self.entries
            if entry.is_open
            and entry.satellite_id == satellite_id
            and one.time - entry.last.time < _SAME_OCCASION_SECONDS
        ][-_MOST_COMPARED:]
        self.entries.append(entry := Entry(satellite_id, [one]))
        if speech and earlier:
            self._person.hass.async_create_task(self._async_group(entry, earlier))

    async def _async_group(self, entry: Entry, earlier: list[Entry]) -> None:
        *sounds, sound = (
            speech.sound
            for one in (*earlier, entry)
            if (speech := one.last.speech) and speech.sound
        )
        flags = await self._person.library.async_sound_alike(sound, sounds)
        for other, is_alike in zip(earlier, flags, strict=True):
            if is_alike and other in self.entries and entry in self.entries:
                tries = sorted([*other.tries, *entry.tries], key=lambda one: one.time)
                entry.tries = tries[-_MOST_TRIES:]
                self.remove(other)

    @callback
    def _tidy(self, _now: datetime | None = None) -> None:
        """Keep to the bounds, set the timer for the oldest try, and tell of it."""
        oldest = clock.now() - KEPT_SECONDS
        for entry in self.entries:
            entry.tries = [one for one in entry.tries if one.time > oldest]
        self.entries = entries = [entry for entry in self.entries if entry.tries]
        while len(entries) > 1 and (
            len(entries) > MOST_ENTRIES or sum(map(_size, entries)) > MOST_BYTES
        ):
            # Somebody who tried again meant it; a false wake happens once.
            entries.remove(
                min(entries[:-1], key=lambda one: one.is_open and len(one.tries) > 1)
            )
        if self._cancel_timer:
            self._cancel_timer()
            self._cancel_timer = None
        if entries:
            self._cancel_timer = async_call_later(
                self._person.hass,
                min(entry.tries[0].time for entry in entries) - oldest,
                HassJob(self._tidy, cancel_on_shutdown=True),
            )
        self._on_change()


def _size(entry: Entry) -> int:
    return sum(one.speech.samples.nbytes for one in entry.tries if one.speech)
