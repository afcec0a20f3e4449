"""Follows an Assist run from its satellite and its wake to the agent.

Speech-to-text is told none of these, but the run's chat session is current throughout.
Home Assistant does not promise that, so a test holds it to it, and on a miss
nothing acts and nothing is learned.
"""

from dataclasses import dataclass

from homeassistant.components import assist_satellite
from homeassistant.components.assist_satellite.entity import AssistSatelliteState
from homeassistant.const import EVENT_STATE_CHANGED
from homeassistant.core import Event, EventStateChangedData, HomeAssistant, callback
from homeassistant.helpers.chat_session import current_session

from .expiring import Expiring
from .teaching.exchange import Utterance
from .teaching.profile import Profile
from .teaching.wakes import Wake

_HANDOVER_SECONDS = 10
_REOPEN_SECONDS = 30
"""For a satellite to speak a reply and open its microphone again."""

_RUNS_AT_ONCE = 64
_SATELLITE_PREFIX = f"{assist_satellite.DOMAIN}."


@dataclass(frozen=True, slots=True)
class Speaker:
    """Whose speech a run holds, which need not be its assistant's owner."""

    profile: Profile
    wake: Wake | None = None
    is_unprompted: bool = False
    """Whether we only kept listening after a command, so nobody may mean to speak."""


class Runs:
    """The runs in progress, by conversation id."""

    def __init__(self, hass: HomeAssistant) -> None:
        bounds = (_HANDOVER_SECONDS, _RUNS_AT_ONCE)
        self._satellites: Expiring[str, str] = Expiring(*bounds)
        self._utterances: Expiring[str, tuple[Speaker, Utterance]] = Expiring(*bounds)
        self._speakers: Expiring[str, Speaker] = Expiring(
            _REOPEN_SECONDS, _RUNS_AT_ONCE
        )
        self._unsubscribe = hass.bus.async_listen(
            EVENT_STATE_CHANGED, self._note_satellite, _is_satellite_listening
        )

    @callback
    def async_close(self) -> None:
        """Stop following runs, and forget what was heard."""
        self._unsubscribe()
        self._satellites.clear()
        self._utterances.clear()
        self._speakers.clear()

    @callback
    def async_expect(self, speaker: Speaker) -> None:
        """Note who speaks next in the current conversation."""
        if session := current_session.get():
            self._speakers.put(session.conversation_id, speaker)

    @callback
    def async_take_speaker(self) -> Speaker | None:
        """Return, once, who is expected in the current conversation."""
        session = current_session.get()
        return self._speakers.pop(session.conversation_id) if session else None

    @callback
    def async_take_satellite(self) -> str | None:
        """Return the satellite that started the current run, if one did."""
        session = current_session.get()
        return self._satellites.pop(session.conversation_id) if session else None

    @callback
    def async_hand_over(self, speaker: Speaker, utterance: Utterance) -> None:
        """Keep what the current run heard for its agent."""
        if session := current_session.get():
            self._utterances.put(session.conversation_id, (speaker, utterance))

    @callback
    def async_take_utterance(
        self, conversation_id: str, text: str
    ) -> tuple[Speaker, Utterance] | None:
        """Return, once, the utterance behind a conversation's text."""
        heard = self._utterances.pop(conversation_id)
        return heard if heard and heard[1].transcript == text else None

    @callback
    def _note_satellite(self, event: Event[EventStateChangedData]) -> None:
        if session := current_session.get():
            self._satellites.put(session.conversation_id, event.data["entity_id"])


@callback
def _is_satellite_listening(data: EventStateChangedData) -> bool:
    return (
        data["entity_id"].startswith(_SATELLITE_PREFIX)
        and data["new_state"] is not None
        and data["new_state"].state == AssistSatelliteState.LISTENING
    )
