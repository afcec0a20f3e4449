"""What a call asked of an entity, so that its later reports are not taken as manual.

A context cannot settle this. An entity keeps one for five seconds, so a wall switch
may carry a call's context, and a slow device reports with none.
"""

from collections.abc import Callable
from dataclasses import dataclass

from homeassistant.core import State

from .abilities import DOMAINS, MOVING_STATES
from .causes import Agent
from .frames import LESS, MORE, OFF, are_opposite_words
from .reading import Move

_REPORT_SECONDS = 30
_TRAVEL_SECONDS = 180
_UNREAD_CALL_SECONDS = 5
_AFTERMATH_SECONDS = 2
"""How long a device that has obeyed goes on reporting details, such as brightness."""


@dataclass(slots=True)
class Order:
    """The latest call to one entity."""

    agent: Agent
    context_id: str
    move: Move | None
    """None for a call that no table describes."""

    time: float
    fade_seconds: float = 0
    met: float | None = None
    """When the entity was first as asked."""

    on_obeyed: Callable[[State], None] | None = None

    def explains(self, shown: Move | None, state: State, time: float) -> bool:
        """Return whether a new state, which looks like some move, is this call's."""
        if self.move is None:
            return time - self.time < _UNREAD_CALL_SECONDS + self.fade_seconds
        if self.met is not None:
            return shown is None or self._is_aftermath(shown, time - self.met)
        patience = _TRAVEL_SECONDS if DOMAINS[state.domain].halt else _REPORT_SECONDS
        if time - self.time > patience + self.fade_seconds:
            return False
        if shown and self._is_contradicted(self.move, shown):
            return False
        if self._is_carried_out(self.move, shown, state):
            self.met = time
        return True

    def _is_aftermath(self, shown: Move, seconds: float) -> bool:
        # After our own call, another value for the same setting is a correction.
        corrects = (
            self.agent is Agent.OURSELVES
            and self.move is not None
            and shown.ability is self.move.ability
        )
        is_detail = shown.ability.value is not None and not corrects
        return is_detail and seconds < _AFTERMATH_SECONDS + self.fade_seconds

    @staticmethod
    def _is_contradicted(asked: Move, shown: Move) -> bool:
        if shown.ability.action == OFF and asked.ability.value:
            # A brightness or speed of nothing turns a device off.
            return asked.value not in {None, LESS, "0", OFF}
        return are_opposite_words(asked.ability.action, shown.ability.action)

    @staticmethod
    def _is_carried_out(asked: Move, shown: Move | None, state: State) -> bool:
        if asked.ability.value and asked.value in {None, MORE, LESS}:
            return shown is not None and state.state not in MOVING_STATES
        return asked.ability.is_met(state, asked.value)
