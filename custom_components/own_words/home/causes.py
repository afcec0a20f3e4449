"""Who is behind a context: a person, we ourselves, or something automatic."""

import re
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto

from homeassistant.core import Context, HomeAssistant

from .targets import is_exposed

_REMEMBERED_CONTEXTS = 4096
_GESTURE_SECONDS = 3
"""What a button's automation or a script does later than this is a timer's doing."""

_BUTTON_SOURCE = re.compile(
    r"event '(zha_event|deconz_event|hue_event|shelly\.click|homematic\.keypress"
    r"|zwave_js_value_notification|xiaomi_aqara\.click|[\w.]*button[\w.]*)'"
    r"|mqtt topic .*/(action|click|button\w*)"
    r"|state of (event|sensor)\.\w+_(action|click)"
    r"|Tag scanned"
)


class Agent(Enum):
    """Who did something."""

    PERSON = auto()
    OURSELVES = auto()
    AUTOMATIC = auto()


@dataclass(slots=True)
class Cause:
    """What is known about one context."""

    agent: Agent
    sequence_began: float | None = None
    """When its automation or script started, if it has one."""

    explained: bool = False
    """Whether a scene or script already stands for all that follows."""

    covered: set[str] = field(default_factory=set)
    """Members of a group that was called, whose own calls say nothing new."""

    def agent_at(self, time: float) -> Agent:
        """Return who is behind a call made at some time."""
        began = self.sequence_began
        is_late = began is not None and time - began > _GESTURE_SECONDS
        return Agent.AUTOMATIC if is_late and self.agent is Agent.PERSON else self.agent


class Causes:
    """A bounded ledger of recent contexts."""

    def __init__(self, hass: HomeAssistant, is_program: Callable[[str], bool]) -> None:
        self._hass = hass
        self._is_program = is_program
        self._ledger: OrderedDict[str, Cause] = OrderedDict()

    def knows(self, context: Context) -> bool:
        """Return whether a call or an automation has used a context."""
        return context.id in self._ledger

    def note(self, context: Context, cause: Cause) -> None:
        """Record who is behind a context."""
        self._ledger[context.id] = cause
        self._ledger.move_to_end(context.id)
        if len(self._ledger) > _REMEMBERED_CONTEXTS:
            self._ledger.popitem(last=False)

    def note_automation(self, context: Context, source: str, time: float) -> None:
        """Record an automation's run. One that a button set off is a person's."""
        agent = Agent.PERSON if self._is_button(source) else Agent.AUTOMATIC
        self.note(context, Cause(agent, sequence_began=time))

    def of_call(self, context: Context) -> Cause:
        """Return the cause of a service call."""
        cause = self._ledger.get(context.id) or Cause(
            Agent.PERSON
            if context.user_id and not self.is_indirect(context)
            else Agent.AUTOMATIC
        )
        self.note(context, cause)
        return cause

    def is_indirect(self, context: Context) -> bool:
        """Return whether a context follows from another, or is a program's."""
        return context.parent_id is not None or (
            context.user_id is not None and self._is_program(context.user_id)
        )

    def _is_button(self, source: str) -> bool:
        entity_id = source.removeprefix("state of ")
        if entity_id.startswith("event."):
            state = self._hass.states.get(entity_id)
            if state and (device_class := state.attributes.get("device_class")):
                return bool(device_class == "button")
        if entity_id.startswith("input_button."):
            # An exposed one is itself the lesson.
            return not is_exposed(self._hass, entity_id)
        return _BUTTON_SOURCE.fullmatch(source) is not None
