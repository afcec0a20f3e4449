"""Gives each manual change to the dialogue that it was meant for, and to no other."""

import math
from collections import deque
from dataclasses import dataclass, replace
from typing import Protocol

from ..home.change import Change
from .dialogue import Interest

_MOST_WAITING = 1000


class Line(Protocol):
    """One dialogue, as the switchboard sees it."""

    @property
    def area_id(self) -> str | None:
        """Return where the person is speaking."""

    def interest(self, change: Change) -> Interest:
        """Return its claim on a change."""

    def changed(self, change: Change) -> None:
        """Take a change."""

    def advance(self) -> None:
        """Do whatever has fallen due."""


@dataclass(frozen=True, eq=False, slots=True)
class Hold:
    """Speech that has begun and has not been answered yet."""

    started: float


class Switchboard:
    """Holds changes back while somebody speaks, since they may be for that speech."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self._holds: set[Hold] = set()
        self._waiting: deque[Change] = deque(maxlen=_MOST_WAITING)

    @property
    def known_until(self) -> float:
        """Return the time up to which every dialogue has been told everything."""
        return min((hold.started for hold in self._holds), default=math.inf)

    def hold(self, started: float) -> Hold:
        """Hold back the changes from some time on."""
        hold = Hold(started)
        self._holds.add(hold)
        return hold

    def release(self, hold: Hold) -> None:
        """Let go of the changes that waited for some speech."""
        self._holds.discard(hold)
        self._deliver()

    def report(self, change: Change) -> None:
        """Take a manual change."""
        self._waiting.append(change)
        self._deliver()

    def _deliver(self) -> None:
        while self._waiting and self._waiting[0].time < self.known_until:
            change = self._waiting.popleft()
            claims = [(line.interest(change), line) for line in self.lines]
            keenest = max((interest for interest, _ in claims), default=Interest.NONE)
            if keenest is Interest.NONE:
                continue
            lines = [line for interest, line in claims if interest is keenest]
            near = [line for line in lines if line.area_id == change.area_id]
            if change.area_id and near:
                lines = near
            if len(lines) == 1:
                lines[0].changed(change)
            elif keenest is Interest.KEEN:
                for line in lines:
                    line.changed(replace(change, contested=True))
        # Only now, or the "off" of a held off-then-on would count by itself.
        for line in self.lines:
            line.advance()
