"""One person's wake name, and how near a sound must be to count as it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from ..example import Example, Trust
from ..phrases import Match, Query, matches
from ..sound import ROW_SECONDS, Sound, unit
from ..templates import Template

_SHORT_SECONDS = 0.7
"""A name with less speech than this turns up by chance in other talk."""

_MOST_TAKES = 6
_MOST_AGAINST = 40
_USUAL_SPREAD = 0.25
_LIMIT_BY_SPREAD = ((0.25, 0.5), (0.57, 0.62))
_SHORT_NAME_COST = ((0.4, 1.0), (0.06, 0))
_WINDOW_SLACK = 0.04
_WORST_SHARE = 0.4
_AGAINST_RATIO = 0.85
_SLOWEST = 1.8
_FASTEST = 2.2
_PAUSE_SLACK_SECONDS = 1.2


@dataclass(frozen=True, slots=True)
class Sighting:
    """The rows of a window that may be the name."""

    first_row: int
    last_row: int
    distance: float


class Name:
    """Made from at least one take, and from the false wakes that were marked."""

    def __init__(self, examples: Iterable[Example]) -> None:
        examples = list(examples)
        self.takes = [one for one in examples if one.trust is Trust.TAUGHT]
        del self.takes[:-_MOST_TAKES]
        self._templates = [one for take in self.takes for one in _templates(take)]
        self._against = [
            Template(one, one.sound.rows)
            for one in examples
            if one.trust is Trust.AGAINST
        ][-_MOST_AGAINST:]
        sounds = [take.sound for take in self.takes]
        self.seconds = float(np.median([sound.seconds for sound in sounds]))
        self.longest_seconds = _SLOWEST * max(sound.seconds for sound in sounds)
        """The most speech that a slow try may hold."""
        self.pause_seconds = _PAUSE_SLACK_SECONDS + max(
            sound.longest_pause_seconds for sound in sounds
        )
        self.gaps = [
            self._nearest(take.sound, others)
            for take in self.takes
            if (others := [one for one in self._templates if one.example is not take])
        ]
        """From each take to the nearest other one."""
        spread = float(np.median(self.gaps or [_USUAL_SPREAD]))
        self.limit = float(
            np.interp(spread, *_LIMIT_BY_SPREAD)
            - np.interp(self.seconds, *_SHORT_NAME_COST)
        )
        """Wider for a person whose takes differ, and narrower for a short name."""

    @property
    def is_short(self) -> bool:
        """Tell whether there is too little speech in the name to be safe."""
        return self.seconds < _SHORT_SECONDS

    @property
    def has_odd_take(self) -> bool:
        """Tell whether some take would not be heard as the name, given the others."""
        return max(self.gaps, default=0) > self.limit

    def sight(self, window: Sound, allowance: float = 0) -> Sighting | None:
        """Look for the name anywhere in some talk, erring towards finding it."""
        free = np.zeros(len(window.rows), np.float32)
        found = matches(Query(unit(window.rows), free, free), self._templates)
        best = min(found, key=_distance)
        first, last = np.flatnonzero(best.path.any(axis=1))[[0, -1]].tolist()
        is_long_enough = (last + 1 - first) * _FASTEST >= len(best.template.rows)
        if is_long_enough and _distance(best) < self.limit + allowance + _WINDOW_SLACK:
            return Sighting(first, last, _distance(best))
        return None

    def margin(self, sound: Sound, allowance: float) -> float:
        """Return how far inside the limit a whole sound is: above 0, it is the name."""
        distance = self._nearest(sound, self._templates)
        # Only a clearly nearer mark counts: one made in error must lock nobody out.
        if self._nearest(sound, self._against) < _AGAINST_RATIO * distance:
            return 0
        return self.limit + allowance - distance

    @staticmethod
    def _nearest(sound: Sound, templates: list[Template]) -> float:
        return min(map(_distance, matches(Query.of(sound), templates)), default=np.inf)


def _templates(take: Example) -> list[Template]:
    rows, fluent = take.sound.rows, take.sound.rows[take.sound.fluent_start :]
    # In a name such as "la la", the repeat is no false start.
    if len(rows) > len(fluent) >= _SHORT_SECONDS / ROW_SECONDS:
        return [Template(take, rows), Template(take, fluent)]
    return [Template(take, rows)]


def _distance(match: Match) -> float:
    """Count the worst stretch heavily: half of the name is not the name."""
    return (1 - _WORST_SHARE) * match.distance + _WORST_SHARE * match.worst
