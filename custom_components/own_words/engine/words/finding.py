"""Which stretch of each lesson carries each slot's value.

A row belongs to a value when it recurs in the lessons that share the value and not
in the others. For a value taught once, that leaves the stretch heard nowhere else.
"""

from collections import defaultdict
from collections.abc import Container, Generator, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from ..alignment import best_span, in_context
from ..audio import Floats
from ..frame import Frame

type Word = tuple[str, str]
"""A vocabulary, named after the first slot that uses it, and a value."""

type Work[T] = Generator[None, None, T]
"""A computation that yields often, so that a command can go first."""

_OTHERS_SHARE = 0.12
_EDGE_OF_PEAK = 0.3
_ANY_PEAK = 0.01
_UNSAID_PEAK = 0.35
_TIED_PEAK = 0.5
_USUAL_MATCH = 0.7
_PEAK_ROWS = 3


@dataclass(frozen=True, slots=True)
class Lesson:
    """An example, ready for arithmetic."""

    id: str
    frame: Frame
    rows: Floats


@dataclass(frozen=True, slots=True)
class Findings:
    """Where the words are."""

    vocabularies: dict[str, str]
    """For each slot, the slot whose words it uses."""

    spans: dict[int, dict[str, slice]]
    """By lesson and slot, in spoken order. A slot that is left unsaid has none.

    A lesson that could not be taken apart is missing.
    """


def _peak(relevance: Floats) -> float:
    return float(uniform_filter1d(relevance, _PEAK_ROWS, mode="constant").max())


class _Comparison:
    """How well each row of each lesson recurs in every other lesson."""

    def __init__(self, lessons: Sequence[Lesson], matches: list[Floats]) -> None:
        self.lessons = lessons
        self._matches = matches
        self._holders: dict[Word, NDArray[np.bool_]] = defaultdict(
            lambda: np.zeros(len(lessons), bool)
        )
        for index, lesson in enumerate(lessons):
            for word in lesson.frame.items():
                self._holders[word][index] = True

    def holders(self, slots: Sequence[str], value: str) -> NDArray[np.bool_]:
        """Mark the lessons with this value in any of these slots."""
        return np.asarray(np.any([self._holders[s, value] for s in slots], axis=0))

    def relevance(
        self, index: int, sharing: NDArray[np.bool_], others: NDArray[np.bool_]
    ) -> Floats:
        """Score a lesson's rows for recurring in some lessons and not in others."""
        matches = self._matches[index]
        sharing = sharing & (np.arange(len(sharing)) != index)
        # The most alike of the others, so that a common filler is explained away.
        alike = np.sort(matches[:, others], axis=1)[
            :, -max(1, round(_OTHERS_SHARE * others.sum())) :
        ]
        recurs = matches[:, sharing].mean(axis=1) if sharing.any() else _USUAL_MATCH
        return np.asarray(recurs - alike.mean(axis=1), np.float32)

    def share_words(self, slot: str, other: str) -> bool:
        """Tell whether equal values in two slots also sound the same."""
        across, within = [], []
        for index, lesson in enumerate(self.lessons):
            if slot not in lesson.frame:
                continue
            here, there = (self.holders([s], lesson.frame[slot]) for s in (slot, other))
            neither = ~(here | there)
            if neither.any() and (there & ~here).any():
                across.append(_peak(self.relevance(index, there & ~here, neither)))
                within.append(_peak(self.relevance(index, here, neither)))
        return bool(across) and np.median(across) > _TIED_PEAK * np.median(within)


def _vocabularies(comparison: _Comparison) -> Work[dict[str, str]]:
    values = defaultdict(set)
    for lesson in comparison.lessons:
        for slot, value in lesson.frame.items():
            values[slot].add(value)
    names = {slot: slot for slot in sorted(values)}
    for slot, other in combinations(names, 2):
        if values[slot] & values[other] and comparison.share_words(slot, other):
            names[other] = names[slot]
        yield
    return names


def _relevances(
    comparison: _Comparison, index: int, vocabularies: dict[str, str]
) -> dict[str, Floats] | None:
    """Score a lesson's rows for each slot; None if two words never come apart."""
    frame = comparison.lessons[index].frame
    holders = {
        slot: comparison.holders(
            [s for s, name in vocabularies.items() if name == vocabularies[slot]], value
        )
        for slot, value in frame.items()
    }
    varying = {slot: marks for slot, marks in holders.items() if not marks.all()}
    for one, other in combinations(varying, 2):
        same_word = (vocabularies[one], frame[one]) == (
            vocabularies[other],
            frame[other],
        )
        if not same_word and np.array_equal(varying[one], varying[other]):
            return None
    return {
        slot: comparison.relevance(index, marks, ~marks)
        for slot, marks in varying.items()
    }


def _usual_places(
    relevances: dict[int, dict[str, Floats]],
) -> dict[str, tuple[float, float]]:
    """Return the middle and spread of each slot's place, from 0 (first) to 1 (last)."""
    places = defaultdict(list)
    for slots in relevances.values():
        for slot, relevance in slots.items():
            span = best_span(relevance - _EDGE_OF_PEAK * _peak(relevance))
            places[slot].append((span.start + span.stop) / 2 / len(relevance))
    return {
        slot: (
            float(np.median(found)),
            float(np.median(np.abs(found - np.median(found)))),
        )
        for slot, found in places.items()
    }


def _spans(
    relevances: dict[str, Floats],
    places: dict[str, tuple[float, float]],
    floor: float,
    surely_said: Container[str] = (),
) -> dict[str, slice]:
    """Give each slot its own stretch, the clearest first."""
    placed = {}
    for slot, scores in relevances.items():
        middle, spread = places[slot]
        away = np.abs((np.arange(len(scores)) + 0.5) / len(scores) - middle)
        placed[slot] = scores * np.clip(1 - 4 * (away - 0.12 - 3 * spread), 0.3, 1)
    spans = {}
    while placed:
        slot = max(placed, key=lambda slot: _peak(placed[slot]))
        scores = placed.pop(slot)
        if _peak(scores) < (_ANY_PEAK if slot in surely_said else floor):
            continue
        rival = np.max([np.zeros_like(scores), *placed.values()], axis=0)
        spans[slot] = best_span(
            scores - np.maximum(_EDGE_OF_PEAK * _peak(scores), rival)
        )
        for other in placed.values():
            other[spans[slot]] = -1
    return dict(sorted(spans.items(), key=lambda item: item[1].start))


def _spare_rows(lesson: Lesson, spans: dict[str, slice]) -> int:
    return len(lesson.rows) - sum(span.stop - span.start for span in spans.values())


def _room_needed(
    lessons: Sequence[Lesson], spans: dict[int, dict[str, slice]]
) -> dict[str, float]:
    """Return, by slot, the spare rows that suggest its word was said but not found."""
    rooms = defaultdict(list)
    for index, said in spans.items():
        for slot, span in said.items():
            rooms[slot].append(
                _spare_rows(lessons[index], said) + (span.stop - span.start) / 2
            )
    return {slot: float(np.percentile(found, 25)) for slot, found in rooms.items()}


def find_words(lessons: Sequence[Lesson]) -> Work[Findings]:
    """Take lessons apart, from their sounds and frames alone."""
    every_row = np.concatenate([lesson.rows for lesson in lessons])
    starts = np.cumsum([0, *(len(lesson.rows) for lesson in lessons[:-1])])
    matches = []
    for lesson in lessons:
        matches.append(
            np.maximum.reduceat(in_context(lesson.rows, every_row), starts, axis=1)
        )
        yield
    comparison = _Comparison(lessons, matches)
    vocabularies = yield from _vocabularies(comparison)
    relevances = {}
    for index in range(len(lessons)):
        if found := _relevances(comparison, index, vocabularies):
            relevances[index] = found
        yield
    if not relevances:
        return Findings(vocabularies, {})
    places = _usual_places(relevances)
    clearest = [max(_peak(r) for r in slots.values()) for slots in relevances.values()]
    floor = max(_UNSAID_PEAK * float(np.median(clearest)), _ANY_PEAK)
    spans = {}
    for index, slots in relevances.items():
        spans[index] = _spans(slots, places, floor)
        yield
    needed = _room_needed(lessons, spans)
    for index, said in spans.items():
        spare = _spare_rows(lessons[index], said)
        roomy = {
            slot for slot in relevances[index] if spare >= needed.get(slot, np.inf)
        }
        if roomy - said.keys():
            spans[index] = _spans(relevances[index], places, floor, roomy)
            yield
    return Findings(
        vocabularies, {index: said for index, said in spans.items() if said}
    )
