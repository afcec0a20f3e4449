"""One person's wake name: whether it is a good one, and when it was last heard."""

import secrets
from dataclasses import dataclass, field
from enum import StrEnum

from ..engine.audio import Samples
from ..engine.endpointer import endpointed
from ..engine.example import Example, Trust
from ..engine.frame import Frame
from ..engine.recogniser import Recogniser
from ..engine.sound import Sound
from ..engine.wake.name import Name
from ..expiring import Expiring
from ..home import clock
from ..home.frames import WAKE
from .lesson import Lesson, Origin
from .objection import ObjectionError
from .profile import Profile
from .worker import Priority

TAKES_WANTED = 3

_KEPT_SECONDS = 3600
_MOST_KEPT = 10
_COMPARED_PER_COMMAND = 2


class Concern(StrEnum):
    """Why a name may work badly."""

    TOO_SHORT = "too_short"
    LIKE_COMMAND = "like_command"
    TAKES_DIFFER = "takes_differ"
    NOT_VOICED = "not_voiced"


@dataclass(frozen=True, slots=True)
class Review:
    """What to tell somebody who is teaching a name."""

    takes: int
    concerns: tuple[Concern, ...] = ()
    like: Frame | None = None
    """The command that would be taken for the name."""


@dataclass(slots=True, eq=False)
class Wake:
    """One time that the name was heard. It lives in memory only."""

    id: str
    time: float
    samples: Samples = field(repr=False)
    """The name alone."""
    sound: Sound = field(repr=False)
    satellite_id: str | None = None
    """Known only once the command begins."""


class Wakes:
    """The name is made of ordinary lessons, and follows them as they change."""

    def __init__(self, profile: Profile) -> None:
        self.profile = profile
        self._recent: Expiring[str, Wake] = Expiring(_KEPT_SECONDS, _MOST_KEPT)
        self._known: tuple[list[Lesson], Name | None] = ([], None)

    def close(self) -> None:
        """Forget what was heard."""
        self._recent.clear()

    async def async_name(self) -> Name | None:
        """Return the name, if one is taught and the model is there to hear it."""
        if (recogniser := self.profile.library.recogniser) is None:
            return None
        lessons = self.profile.library.lessons_for(WAKE)
        if lessons != self._known[0]:
            worker = self.profile.person.household.worker
            name = await worker.run(Priority.WAKE, _name_from, recogniser, lessons)
            self._known = (lessons, name)
        return self._known[1]

    def note(self, samples: Samples, sound: Sound) -> Wake:
        """Keep a wake for a while, in case it was false."""
        wake = Wake(secrets.token_hex(10), clock.now(), samples, sound)
        self._recent.put(wake.id, wake)
        self.profile.person.status.send()
        return wake

    def recent(self) -> list[Wake]:
        """Return the latest wakes, newest first."""
        return [wake for _id, wake in reversed(self._recent.items())]

    async def async_refute(self, wake_id: str) -> None:
        """Teach against a false wake. Raises ObjectionError or OSError."""
        if (wake := dict(self._recent.items()).get(wake_id)) is None:
            raise ObjectionError("wake_gone")
        lesson = Lesson(
            wake.id,
            WAKE,
            Trust.AGAINST,
            Origin.CORRECTION,
            wake.time,
            occasion=wake.id,
            label=self.profile.describe(WAKE),
            satellite_id=wake.satellite_id,
        )
        await self.profile.library.async_add(lesson, wake.samples, wake.sound)
        self._recent.pop(wake_id)
        self.profile.person.status.send()

    async def async_review(self) -> Review:
        """Judge the takes so far."""
        takes = len(self.profile.library.lessons_for(WAKE, Trust.TAUGHT))
        if (name := await self.async_name()) is None:
            return Review(takes)
        like = await self._async_command_like(name)
        concerns = {
            Concern.TOO_SHORT: name.is_short,
            Concern.LIKE_COMMAND: like is not None,
            Concern.TAKES_DIFFER: name.has_odd_take,
            Concern.NOT_VOICED: not await self._async_is_voiced(name),
        }
        return Review(takes, tuple(one for one in concerns if concerns[one]), like)

    async def _async_command_like(self, name: Name) -> Frame | None:
        library, worker = self.profile.library, self.profile.person.household.worker
        distances: dict[Frame, float] = {}
        for frame in [frame for frame in library.commands if frame != WAKE]:
            lessons = library.lessons_for(frame, Trust.TAUGHT, Trust.PROVISIONAL)
            if (recogniser := library.recogniser) and (
                found := await worker.run(
                    Priority.UPKEEP,
                    _sightings,
                    name,
                    recogniser,
                    lessons[-_COMPARED_PER_COMMAND:],
                )
            ):
                distances[frame] = min(found)
        return min(distances, key=distances.__getitem__, default=None)

    async def _async_is_voiced(self, name: Name) -> bool:
        """Tell whether the newest take would get past voice activity detection."""
        profile = self.profile
        try:
            samples = await profile.hass.async_add_executor_job(
                profile.library.store.samples, name.takes[-1].id
            )
        except OSError, ValueError:
            # A damaged recording has a repair of its own.
            return True
        worker = profile.person.household.worker
        return (await worker.run(Priority.UPKEEP, endpointed, samples)).has_speech


def _examples(recogniser: Recogniser, lessons: list[Lesson]) -> list[Example]:
    return [one for lesson in lessons if (one := recogniser.examples.get(lesson.id))]


def _name_from(recogniser: Recogniser, lessons: list[Lesson]) -> Name | None:
    examples = _examples(recogniser, lessons)
    has_takes = any(example.trust is Trust.TAUGHT for example in examples)
    return Name(examples) if has_takes else None


def _sightings(
    name: Name, recogniser: Recogniser, lessons: list[Lesson]
) -> list[float]:
    found = (name.sight(example.sound) for example in _examples(recogniser, lessons))
    return [sighting.distance for sighting in found if sighting]
