"""Listens for one profile. It never acts, and never makes a lesson of what it hears."""

from collections.abc import AsyncIterable
from dataclasses import replace
from enum import Enum, auto

import numpy as np

from ..engine.decision import Decision, Reason, Verdict
from ..engine.endpointer import Patience
from ..engine.listening import Heard
from ..engine.recogniser import Recogniser
from ..home.frames import is_sentence
from ..home.safety import Clearance
from ..home.satellites import room_of, talking, within_earshot
from .exchange import Utterance
from .hearing import async_listen
from .naming import held_to_risk, name_reader
from .offers import worth_asking
from .person import Person
from .surroundings import Surroundings
from .worker import WorkerStoppedError

SILENCE = Decision(Verdict.REJECT, Reason.NO_SPEECH)


class Use(Enum):
    """What an utterance is wanted for."""

    COMMAND = auto()
    LESSON = auto()
    """Its meaning has been chosen, so names are not read."""
    TRIAL = auto()
    """It is recognised in full, but may not be acted on, so it has no transcript."""


async def async_hear(
    person: Person,
    audio: AsyncIterable[bytes],
    satellite_id: str | None,
    started: float,
    use: Use,
) -> Utterance:
    """Return the utterance in a stream."""
    hass, recogniser = person.hass, person.library.recogniser
    if recogniser is None:
        return _unheard(person, started)
    area_id = room_of(hass, satellite_id)
    overheard: set[str] = set()
    quiet = person.household.quiet
    quiet_area = area_id if person.settings.lower_media else None
    if quiet_area:
        # Listening does not wait for a slow player.
        hass.async_create_task(quiet.async_lower(quiet_area, person.actor))
    try:
        heard = await _async_listen(
            person, recogniser, audio, satellite_id, overheard, use=use
        )
    except WorkerStoppedError:
        return _unheard(person, started)
    finally:
        if quiet_area:
            person.start_task(quiet.async_restore(quiet_area, person.actor))
    decision = heard.decision if heard.sound else SILENCE
    transcript, is_lesson = None, use is not Use.COMMAND
    if decision.verdict is Verdict.ACT and not is_lesson:
        transcript = await _async_transcript(decision, Surroundings(person, area_id))
    return Utterance(
        transcript or person.wording.say(_placeholder(decision, is_lesson=is_lesson)),
        decision.guesses[0].frame if transcript else None,
        decision,
        heard.samples,
        heard.sound,
        started,
        frozenset(overheard),
    )


async def _async_transcript(decision: Decision, here: Surroundings) -> str | None:
    """Word a sure command, if it may be carried out with no question.

    Sentence triggers and local intents act on the transcript before we can respond.
    """
    await here.async_prepare([decision.guesses[0].frame])
    frame, *others = here.meanings_here(decision.guesses[0].frame)
    if (
        others
        or here.clearance(frame) is not Clearance.FREE
        or held_to_risk(decision, here).verdict is not Verdict.ACT
    ):
        return None
    person, key = here.person, "heard.command"
    if is_sentence(frame):
        if (errand := person.sentences.errand(frame, here.area_id)) is None:
            return None
        if errand.intent is None:
            # We set the trigger off ourselves, so that it can be corrected.
            key = "heard.trigger"
    return person.wording.say(key, frame)


def _placeholder(decision: Decision, *, is_lesson: bool) -> str:
    if decision is SILENCE:
        return "heard.nothing"
    if is_lesson:
        return "heard.lesson"
    return "heard.unsure" if worth_asking(decision) else "heard.unknown"


def _unheard(person: Person, started: float) -> Utterance:
    transcript = person.wording.say("heard.nothing")
    nothing = np.zeros(0, np.int16)
    return Utterance(transcript, None, SILENCE, nothing, None, started, ready=False)


async def _async_listen(
    person: Person,
    recogniser: Recogniser,
    audio: AsyncIterable[bytes],
    satellite_id: str | None,
    overheard: set[str],
    *,
    use: Use,
) -> Heard:
    hass, settings = person.hass, person.settings
    area_id = room_of(hass, satellite_id)
    situation = person.outlook.situation(
        person.library.targets,
        settings.caution,
        area_id,
        person.household.habit(area_id),
    )
    if use is not Use.LESSON:
        situation = replace(situation, read_names=name_reader(person, area_id))
    patience = Patience(
        settings.wait_seconds,
        settings.pause_seconds,
        settings.speech_seconds,
        # A new command may begin with the words of an old one.
        ends_early=use is Use.COMMAND,
    )

    def is_our_voice() -> bool:
        speakers = talking(hass)
        if satellite_id is None:
            # Which of them are near is only known once the caller is.
            overheard.update(speakers)
        return satellite_id in speakers or within_earshot(hass, satellite_id, speakers)

    return await async_listen(
        audio, person.household.worker, (recogniser, situation, patience), is_our_voice
    )
