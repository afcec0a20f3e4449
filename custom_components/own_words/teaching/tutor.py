"""Turns the dialogue's conclusions into stored lessons."""

import hashlib
from dataclasses import dataclass, replace

from homeassistant.core import HomeAssistant

from ..engine.decision import Verdict
from ..engine.example import Trust
from ..engine.frame import Frame
from ..home.frames import ACTION, OFF, ON, TOGGLE, are_opposite
from ..home.wording import Wording
from .generalise import wider_frame
from .lesson import Lesson, Origin
from .library import Library
from .refresh import RefreshRule
from .steps import Attempt, Learn

_OCCASIONS_BEYOND_CHANCE = 3
_CLAIM = 0.5
_TOGGLING_ACTIONS = frozenset({ON, OFF, "open", "close"})


@dataclass(frozen=True, slots=True)
class Place:
    """Where something was said."""

    satellite_id: str | None
    area_id: str | None


@dataclass(frozen=True, slots=True)
class Learned:
    """What a lesson came to."""

    frame: Frame
    trust: Trust
    means_both: bool = False
    """Whether the same words were also taught with the opposite action."""


@dataclass(frozen=True)
class Tutor:
    """Its methods raise OSError when a lesson cannot be stored."""

    hass: HomeAssistant
    library: Library
    wording: Wording
    rule: RefreshRule = RefreshRule()  # noqa: RUF009 (it is frozen)

    async def async_learn(self, step: Learn, place: Place) -> Learned:
        """Store an attempt and the other tries at the same words."""
        attempt, library = step.attempt, self.library
        if step.trust is Trust.PROVISIONAL and await self._async_is_no_coincidence(
            step
        ):
            step = replace(step, trust=Trust.TAUGHT)
        lesson = replace(
            self._lesson(attempt, step.frame, step.trust, step.origin, place),
            before=step.before,
        )
        tries = await self._async_same_words(attempt, step.tries)
        taken_for = await self._async_taken_for(attempt)
        frame = step.frame
        # A merely doubtful match may be two commands that sound a little alike.
        if step.trust is Trust.TAUGHT and attempt.decision.verdict is Verdict.ACT:
            frame = await self._async_generalise(lesson, taken_for)
        if frame != step.frame:
            lesson = self._widened(lesson, frame)
        for one in tries:
            await self._async_add(replace(lesson, id=_lesson_id(one, step.frame)), one)
        if step.replaces and step.replaces != step.frame:
            ids = (_lesson_id(one, step.replaces) for one in tries)
            await library.async_remove(
                [library.lessons[i] for i in ids if i in library.lessons]
            )
        if step.trust is not Trust.TAUGHT:
            return Learned(frame, step.trust)
        await self._async_settle_doubts(attempt, frame)
        return Learned(
            frame,
            step.trust,
            means_both=step.origin is not Origin.CORRECTION
            and frame[ACTION] in _TOGGLING_ACTIONS
            and any(are_opposite(frame, other.frame) for other in taken_for),
        )

    async def async_refute(self, attempt: Attempt, frame: Frame, place: Place) -> None:
        """Mark a reading against, and drop what nobody vouched for that led to it."""
        unvouched = self.library.lessons_for(
            frame, Trust.PROVISIONAL, Trust.UNCONFIRMED
        )
        doomed = await self._async_alike(attempt, unvouched)
        mark = self._lesson(attempt, frame, Trust.AGAINST, Origin.CORRECTION, place)
        await self._async_add(mark, attempt)
        await self.library.async_remove(one for one in doomed if one.id != mark.id)

    async def async_refresh(self, attempt: Attempt, frame: Frame, place: Place) -> None:
        """Keep a use that nobody corrected, if the rule admits it."""
        lessons = self.library.lessons_for(frame)
        if self.rule.admits(attempt.decision, lessons, attempt.started):
            use = self._lesson(attempt, frame, Trust.UNCONFIRMED, Origin.USE, place)
            await self._async_add(use, attempt)
            await self._async_trim(frame)

    async def async_make_toggle(self, attempt: Attempt, frame: Frame) -> Frame:
        """Give one meaning to the lessons that hold the words of an attempt."""
        toggle = Frame(frame, action=TOGGLE)
        both = [frame, *(f for f in self.library.commands if are_opposite(f, frame))]
        for side in both:
            for lesson in await self._async_alike(
                attempt, self.library.lessons_for(side)
            ):
                if lesson.trust is not Trust.AGAINST:
                    await self.library.async_update(self._widened(lesson, toggle))
        return toggle

    async def _async_is_no_coincidence(self, step: Learn) -> bool:
        earlier = self.library.lessons_for(step.frame, Trust.PROVISIONAL)
        alike = await self._async_alike(step.attempt, earlier)
        occasions = {step.attempt.id, *(lesson.occasion for lesson in alike)}
        # A lesson that is not said aloud is one of several rivals.
        return step.aloud and len(occasions) >= _OCCASIONS_BEYOND_CHANCE

    async def _async_generalise(self, lesson: Lesson, taken_for: list[Lesson]) -> Frame:
        for earlier in taken_for:
            if frame := wider_frame(self.hass, lesson, earlier):
                for other in taken_for:
                    if other.frame == earlier.frame != frame:
                        await self.library.async_update(self._widened(other, frame))
                return frame
        return lesson.frame

    async def _async_settle_doubts(self, attempt: Attempt, frame: Frame) -> None:
        """Let a person's word decide what was provisional or in dispute."""
        library = self.library
        doubts = library.lessons_for(frame, Trust.PROVISIONAL, Trust.AGAINST)
        occasions = {attempt.id}
        for lesson in await self._async_alike(attempt, doubts):
            if lesson.trust is Trust.AGAINST:
                await library.async_remove([lesson])
            else:
                occasions.add(lesson.occasion)
                await library.async_update(replace(lesson, trust=Trust.TAUGHT))
        rivals = [one for one in library.provisional if one.frame != frame]
        # One that claimed these very words would raise the same question for ever.
        claims = {g.frame for g in attempt.decision.guesses if g.confidence >= _CLAIM}
        overruled = await self._async_alike(
            attempt, [one for one in rivals if one.frame in claims]
        )
        await library.async_remove(
            [*overruled, *(one for one in rivals if one.occasion in occasions)]
        )
        await self._async_trim(frame)

    async def _async_trim(self, frame: Frame) -> None:
        await self.library.async_remove(
            self.rule.surplus(self.library.lessons_for(frame))
        )

    async def _async_taken_for(self, attempt: Attempt) -> list[Lesson]:
        """Return the earlier lessons whose words an attempt was heard as."""
        if attempt.decision.verdict is Verdict.REJECT:
            return []
        return [
            lesson
            for guess in attempt.decision.guesses[:2]
            for lesson in await self._async_alike(
                attempt,
                self.library.lessons_for(guess.frame, Trust.TAUGHT, Trust.UNCONFIRMED),
            )
            if lesson.occasion != attempt.id
        ]

    async def _async_same_words(
        self, attempt: Attempt, tries: tuple[Attempt, ...]
    ) -> list[Attempt]:
        others = {
            index: one.speech.sound
            for index, one in enumerate(tries)
            if one.id != attempt.id and one.speech and one.speech.sound
        }
        if not (attempt.speech and attempt.speech.sound):
            return []
        flags = await self.library.async_sound_alike(
            attempt.speech.sound, list(others.values())
        )
        return [
            attempt,
            *(tries[i] for i, alike in zip(others, flags, strict=True) if alike),
        ]

    async def _async_alike(
        self, attempt: Attempt, lessons: list[Lesson]
    ) -> list[Lesson]:
        sound = attempt.speech.sound if attempt.speech else None
        return await self.library.async_alike(sound, lessons) if sound else []

    async def _async_add(self, lesson: Lesson, attempt: Attempt) -> None:
        if (speech := attempt.speech) and speech.sound:
            await self.library.async_add(lesson, speech.samples, speech.sound)

    def _lesson(
        self, attempt: Attempt, frame: Frame, trust: Trust, origin: Origin, place: Place
    ) -> Lesson:
        return Lesson(
            _lesson_id(attempt, frame),
            frame,
            trust,
            origin,
            attempt.started,
            attempt.id,
            self.wording.describe(frame),
            place.satellite_id,
            place.area_id,
        )

    def _widened(self, lesson: Lesson, frame: Frame) -> Lesson:
        return replace(
            lesson,
            frame=frame,
            label=self.wording.describe(frame),
            shown=lesson.shown or lesson.frame,
        )


def _lesson_id(attempt: Attempt, frame: Frame) -> str:
    """Return one id for a pairing, so that a later word on it replaces the earlier."""
    return f"{attempt.id[:20]}-{hashlib.sha256(repr(frame).encode()).hexdigest()[:8]}"
