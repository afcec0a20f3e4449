"""How each week went. It holds counts only: no speech and no commands."""

from datetime import timedelta

from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.storage import Store
from homeassistant.util import dt as dt_util

from ..engine.decision import Verdict
from .exchange import Happening, Kind
from .offers import worth_asking

OUTCOMES = ("understood", "asked", "missed", "wrong")

_MOST_WEEKS = 52
_SAVE_SECONDS = 600

type Weeks = dict[str, dict[str, int]]
"""By each Monday's date, a count for each outcome."""


def progress_store(hass: HomeAssistant, entry_id: str) -> Store[Weeks]:
    """Return the file in which one person's counts are kept."""
    key = f"own_words.progress.{entry_id}"
    return Store(hass, 1, key, private=True, atomic_writes=True)


class Progress:
    """Counts every utterance once, by what came of it."""

    def __init__(self, hass: HomeAssistant, entry_id: str) -> None:
        self._store = progress_store(hass, entry_id)
        self.weeks: Weeks = {}
        self._is_unsaved = False

    async def async_load(self) -> None:
        """Read the counts. Ones that cannot be read must not stop the profile."""
        try:
            stored = await self._store.async_load() or {}
            self.weeks = {
                monday: {outcome: int(counts[outcome]) for outcome in OUTCOMES}
                for monday, counts in stored.items()
                if dt_util.parse_date(monday)
            }
        except HomeAssistantError, AttributeError, LookupError, TypeError, ValueError:
            self.weeks = {}

    async def async_close(self) -> None:
        """Save what has been counted."""
        if self._is_unsaved:
            await self._store.async_save(self._to_save())

    async def async_erase(self) -> None:
        """Forget every week."""
        self.weeks, self._is_unsaved = {}, False
        await self._store.async_remove()

    def note(self, happening: Happening) -> None:
        """Take something that happened to the profile."""
        utterance = happening.utterance
        if utterance is None or utterance.sound is None:
            return
        is_sure = utterance.decision.verdict is Verdict.ACT
        if happening.kind is Kind.HEARD:
            doubt = "asked" if worth_asking(utterance.decision) else "missed"
            self._week_of(utterance.started)["understood" if is_sure else doubt] += 1
        elif happening.kind is Kind.CORRECTED and is_sure:
            counts = self._week_of(utterance.started)
            if counts["understood"]:
                counts["understood"] -= 1
                counts["wrong"] += 1

    def _week_of(self, time: float) -> dict[str, int]:
        """Return the counts to add to, which will be saved in a while."""
        day = dt_util.as_local(dt_util.utc_from_timestamp(time)).date()
        monday = (day - timedelta(days=day.weekday())).isoformat()
        counts = self.weeks.setdefault(monday, dict.fromkeys(OUTCOMES, 0))
        self.weeks = dict(sorted(self.weeks.items())[-_MOST_WEEKS:])
        if not self._is_unsaved:
            self._is_unsaved = True
            self._store.async_delay_save(self._to_save, _SAVE_SECONDS)
        return counts

    def _to_save(self) -> Weeks:
        self._is_unsaved = False
        return {monday: dict(counts) for monday, counts in self.weeks.items()}
