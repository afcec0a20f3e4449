"""What this household tends to do next. Time is passed in."""

import math
import random
from collections import Counter
from collections.abc import Callable, Mapping
from datetime import datetime

import numpy as np

from ..engine.frame import Frame
from .frames import ACTION, TARGET

_BACK_OFF = 8.0
"""How many uses a context needs before it counts as much as the wider one."""

_RUN_SECONDS = 15 * 60
"""Commands further apart than this do not follow from each other."""

_DRAG_SECONDS = 5
_HOURS_IN_A_PART = 2
_MOST_NATS = 4.0
_MOST_USES = 4000
"""At this many uses all counts are halved, so old habits fade and memory is bounded."""

_ANYWHERE = ""
_FORESIGHT = "foresight"
"""Counts how often a use was expected more, or less, than some other command."""
_TRUST_BY_FORESIGHT = (0.55, 0.7)


class Habits:
    """Counts of commands: overall, after others, by time of day and by room."""

    def __init__(self, counts: Mapping[str, Mapping[str, int]] | None = None) -> None:
        self.counts = {key: Counter(seen) for key, seen in (counts or {}).items()}
        self._totals = {key: seen.total() for key, seen in self.counts.items()}
        self._run: tuple[str, ...] = ()
        self._last_time = -math.inf
        self._draw = random.Random(0)  # noqa: S311  it keeps no secret

    def observe(self, frame: Frame, when: datetime, area_id: str | None) -> None:
        """Count one use, by hand or by voice. `when` is in local time."""
        name = _name(frame)
        if self._run[-1:] == (name,) and self._idle_seconds(when) < _DRAG_SECONDS:
            return
        chains = self._chains(when, area_id)
        self._score_foresight(name, chains)
        for context in (_ANYWHERE, *(key for chain in chains for key in chain)):
            self.counts.setdefault(context, Counter())[name] += 1
            self._totals[context] = self._totals.get(context, 0) + 1
        self._run = (*self._recent(when)[-1:], name)
        self._last_time = when.timestamp()
        if self._totals[_ANYWHERE] >= _MOST_USES:
            self._fade()

    def prior(self, when: datetime, area_id: str | None) -> Callable[[Frame], float]:
        """Return how much likelier than usual each frame is, in nats.

        The function only looks counts up, so another thread may call it.
        """
        nats_of = self._expectation(self._chains(when, area_id))
        record = self.counts.get(_FORESIGHT, Counter())
        share = (record["more"] + _BACK_OFF / 2) / (record.total() + _BACK_OFF)
        # In a house with no habits the counts are noise, which would only mislead.
        trust = float(np.interp(share, _TRUST_BY_FORESIGHT, (0, 1)))
        return lambda frame: trust * nats_of(_name(frame)) if TARGET in frame else 0

    def _expectation(self, chains: list[list[str]]) -> Callable[[str], float]:
        counts, totals = self.counts, self._totals
        kinds = len(counts.get(_ANYWHERE, ())) + 1

        def refined(name: str, context: str, wider: float, weight: float) -> float:
            seen = counts[context][name] if context in counts else 0
            return (seen + weight * wider) / (totals.get(context, 0) + weight)

        def nats_of(name: str) -> float:
            usual = refined(name, _ANYWHERE, 1 / kinds, 2 * kinds)
            nats = math.log(usual * kinds)
            # Bayes' rule, taking the three kinds of context as independent.
            for chain in chains:
                chance = usual
                for context in chain:
                    chance = refined(name, context, chance, max(_BACK_OFF, kinds))
                nats += math.log(chance / usual)
            return max(-_MOST_NATS, min(_MOST_NATS, nats))

        return nats_of

    def _score_foresight(self, name: str, chains: list[list[str]]) -> None:
        if known := list(self.counts.get(_ANYWHERE, ())):
            other = self._draw.choice(known)
            nats_of = self._expectation(chains)
            if lead := nats_of(name) - nats_of(other):
                record = self.counts.setdefault(_FORESIGHT, Counter())
                record["more" if lead > 0 else "less"] += 1

    def _chains(self, when: datetime, area_id: str | None) -> list[list[str]]:
        """Return each kind of context, from its widest form to its narrowest."""
        run = self._recent(when)
        return [
            [f"after {' '.join(run[-n:])}" for n in range(1, len(run) + 1)],
            [f"part {when.hour // _HOURS_IN_A_PART}"],
            [f"in {area_id}"] if area_id else [],
        ]

    def _recent(self, when: datetime) -> tuple[str, ...]:
        return self._run if self._idle_seconds(when) < _RUN_SECONDS else ()

    def _idle_seconds(self, when: datetime) -> float:
        return when.timestamp() - self._last_time

    def _fade(self) -> None:
        halved = {
            context: +Counter({name: count // 2 for name, count in seen.items()})
            for context, seen in self.counts.items()
        }
        self.counts = {context: seen for context, seen in halved.items() if seen}
        self._totals = {key: seen.total() for key, seen in self.counts.items()}


def _name(frame: Frame) -> str:
    return f"{frame.get(ACTION)}/{frame.get(TARGET)}"
