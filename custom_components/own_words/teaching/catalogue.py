"""What one profile's lessons mean, indexed in memory."""

from collections import Counter
from collections.abc import Iterable, KeysView, Mapping
from operator import attrgetter

from ..engine.example import Trust
from ..engine.frame import Frame
from ..home.frames import TARGET
from ..home.targets import keys_in
from .lesson import Lesson, Origin

_WELL_CONFIRMED_OCCASIONS = 3
_ESTABLISHED_OCCASIONS = 3


class Catalogue:
    """No question put to it goes through all the lessons."""

    def __init__(self) -> None:
        self._lessons: dict[str, Lesson] = {}
        self._by_frame: dict[Frame, dict[str, Lesson]] = {}
        self._taught_keys: Counter[str] = Counter()
        self._targets: Counter[str] = Counter()
        self._commands: Counter[Frame] = Counter()
        self._provisional: dict[str, Lesson] = {}
        self.lesson_count = 0
        """How many lessons a person gave, leaving out uses and marks against."""

    @property
    def lessons(self) -> Mapping[str, Lesson]:
        """Return every lesson by its id, oldest first."""
        return self._lessons

    @property
    def commands(self) -> KeysView[Frame]:
        """Return the frames that some words mean."""
        return self._commands.keys()

    @property
    def targets(self) -> KeysView[str]:
        """Return the targets of those frames."""
        return self._targets.keys()

    @property
    def provisional(self) -> Iterable[Lesson]:
        """Return the lessons that wait for a person's word."""
        return self._provisional.values()

    def lessons_for(self, frame: Frame, *trusts: Trust) -> list[Lesson]:
        """Return a frame's lessons, oldest first; with trusts, only those."""
        lessons = self._by_frame.get(frame, {}).values()
        chosen = (one for one in lessons if not trusts or one.trust in trusts)
        return sorted(chosen, key=attrgetter("time"))

    def was_taught(self, key: str) -> bool:
        """Return whether a person vouched for any command to an entity or a place."""
        return key in self._taught_keys

    def is_well_confirmed(self, frame: Frame) -> bool:
        """Return whether a person has vouched for a command time and again."""
        return self._occasions(frame, Trust.TAUGHT) >= _WELL_CONFIRMED_OCCASIONS

    def is_new(self, frame: Frame) -> bool:
        """Return whether a command has hardly been taught or used."""
        occasions = self._occasions(frame, Trust.TAUGHT, Trust.UNCONFIRMED)
        return occasions < _ESTABLISHED_OCCASIONS

    def with_orphaned_uses(self, lessons: Iterable[Lesson]) -> list[Lesson]:
        """Add, to lessons that are to go, the uses that nothing else would back."""
        going = {lesson.id: lesson for lesson in lessons}
        for frame in {lesson.frame for lesson in going.values()}:
            active = self.lessons_for(frame, Trust.TAUGHT, Trust.UNCONFIRMED)
            left = {one.id: one for one in active if one.id not in going}
            if all(lesson.origin is Origin.USE for lesson in left.values()):
                going |= left
        return list(going.values())

    def _occasions(self, frame: Frame, *trusts: Trust) -> int:
        return len({lesson.occasion for lesson in self.lessons_for(frame, *trusts)})

    def _sort_by_time(self) -> None:
        """Put lessons that came from elsewhere in their places."""
        ordered = sorted(self._lessons.values(), key=attrgetter("time"))
        self._lessons = {lesson.id: lesson for lesson in ordered}

    def _index(self, lesson: Lesson) -> None:
        if lesson.id in self._lessons:
            self._unindex(lesson.id)
        self._lessons[lesson.id] = lesson
        self._by_frame.setdefault(lesson.frame, {})[lesson.id] = lesson
        if lesson.trust is Trust.PROVISIONAL:
            self._provisional[lesson.id] = lesson
        self._count(lesson, 1)

    def _unindex(self, lesson_id: str) -> None:
        lesson = self._lessons.pop(lesson_id)
        del self._by_frame[lesson.frame][lesson.id]
        if not self._by_frame[lesson.frame]:
            del self._by_frame[lesson.frame]
        self._provisional.pop(lesson.id, None)
        self._count(lesson, -1)

    def _count(self, lesson: Lesson, change: int) -> None:
        if lesson.trust is Trust.AGAINST:
            return
        _tally(self._commands, lesson.frame, change)
        if lesson.origin is not Origin.USE:
            self.lesson_count += change
        if target := lesson.frame.get(TARGET):
            _tally(self._targets, target, change)
            for key in keys_in(target) if lesson.trust is Trust.TAUGHT else ():
                _tally(self._taught_keys, key, change)


def _tally[K](counter: Counter[K], key: K, change: int) -> None:
    counter[key] += change
    if not counter[key]:
        del counter[key]
