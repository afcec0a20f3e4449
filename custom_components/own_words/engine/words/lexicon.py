"""One person's words and the orders in which they say them."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..alignment import align, stacked
from ..audio import Floats
from ..frame import Frame
from ..sound import unit
from .finding import Findings, Lesson, Word, Work, find_words

_MOST_SEGMENTS = 16
_MOST_WAYS = 3
_MOST_PATTERNS = 8
_MOST_FILLER_ROWS = 1500
_ANOTHER_WAY = 0.62
_ODD_LENGTH = 2
_SHARPENING = 0.8
_RARE_PATTERN = 0.15


@dataclass(frozen=True, slots=True)
class Way:
    """One way of saying a value: the average of the segments that sound alike."""

    rows: Floats
    support: int


@dataclass(frozen=True, slots=True)
class Pattern:
    """A sentence shape."""

    order: tuple[str, ...]
    unsaid: Frame
    """Values that this shape implies without a word."""
    log_share: float
    fillers: tuple[Floats, ...]
    """The rows heard before each slot, and after the last."""
    longest_fillers: tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Lexicon:
    """All that the decoder needs."""

    vocabularies: dict[str, str]
    ways: dict[Word, list[Way]]
    patterns: list[Pattern]
    spans: dict[str, dict[str, slice]]
    """By example id and slot."""
    usual_distance: float | None
    """Between two segments of one word, where any word was said twice."""
    longest_rows: int

    def can_say(self, frame: Frame) -> bool:
        """Tell whether some pattern has a word for each of a frame's values."""
        return any(
            frame.keys() == {*pattern.order, *pattern.unsaid}
            and pattern.unsaid.items() <= frame.items()
            and all(
                (self.vocabularies[s], frame[s]) in self.ways for s in pattern.order
            )
            for pattern in self.patterns
        )

    def values(self, slot: str) -> list[str]:
        """Return the values that have a word in this slot."""
        return [value for name, value in self.ways if name == self.vocabularies[slot]]


def _ways(segments: list[Floats], usual: list[float]) -> list[Way]:
    """Group segments round central members, noting their distances in `usual`."""
    aligned = [
        align(rows, np.ones(len(rows), np.float32), segments) for rows in segments
    ]
    distances = np.array([alignments.mean for alignments in aligned])
    if len(segments) > 1:
        usual.extend(np.median(np.sort(distances)[:, 1:], axis=1))
    padded, lengths = stacked(segments)
    ways: list[Way] = []
    left = np.ones(len(segments), bool)
    while left.any() and len(ways) < _MOST_WAYS:
        closeness = np.maximum(0, _ANOTHER_WAY - distances[:, left]).sum(axis=1)
        # A segment that took in a neighbouring word by chance must not set the shape.
        oddness = np.abs(
            np.log(lengths / np.percentile(lengths[left], 45, method="lower"))
        )
        centre = int(
            np.where(left, closeness * np.exp(-_ODD_LENGTH * oddness), -1).argmax()
        )
        members = left & (distances[centre] < _ANOTHER_WAY)
        members[centre] = True
        left &= ~members
        support = int(members.sum())
        # Beside a well-supported way, a stray segment is likelier a wrong lesson.
        if ways and support == 1 and ways[0].support > 2:  # noqa: PLR2004
            break
        path = aligned[centre].path[:, members].astype(np.float32)
        rows = unit(path.swapaxes(0, 1) @ padded[members]).mean(axis=0)
        ways.append(
            Way(
                rows
                / (np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6) ** _SHARPENING,
                support,
            )
        )
    return ways


def _patterns(lessons: Sequence[Lesson], findings: Findings) -> list[Pattern]:
    said: Counter[Word] = Counter()
    members = defaultdict(list)
    for index, spans in findings.spans.items():
        frame = lessons[index].frame
        said.update((slot, frame[slot]) for slot in spans)
        unsaid = Frame(
            {slot: value for slot, value in frame.items() if slot not in spans}
        )
        members[tuple(spans), unsaid].append(index)
    sizes = Counter(frozenset(lessons[index].frame) for index in findings.spans)
    patterns: list[Pattern] = []
    for (order, unsaid), indices in sorted(
        members.items(), key=lambda item: -len(item[1])
    ):
        share = len(indices) / sizes[frozenset(lessons[indices[0]].frame)]
        # A word that is usually heard was missed here, or the lesson is wrong.
        if any(said[word] > len(indices) for word in unsaid.items()):
            continue
        if share < _RARE_PATTERN and not unsaid and patterns:
            continue
        gaps = []
        for index in indices:
            edges = [
                e
                for span in findings.spans[index].values()
                for e in (span.start, span.stop)
            ]
            gaps.append(np.split(lessons[index].rows, edges)[::2])
        by_place = list(zip(*gaps, strict=True))
        patterns.append(
            Pattern(
                order,
                unsaid,
                float(np.log(share)),
                tuple(np.concatenate(place)[:_MOST_FILLER_ROWS] for place in by_place),
                tuple(max(map(len, place)) for place in by_place),
            )
        )
    return patterns[:_MOST_PATTERNS]


def build_lexicon(lessons: Sequence[Lesson]) -> Work[Lexicon]:
    """Find the words in some lessons, which come newest first."""
    findings = yield from find_words(lessons)
    segments = defaultdict(list)
    for index, spans in findings.spans.items():
        lesson = lessons[index]
        for slot, span in spans.items():
            segments[findings.vocabularies[slot], lesson.frame[slot]].append(
                lesson.rows[span]
            )
    ways, usual = {}, list[float]()
    for word, found in segments.items():
        ways[word] = _ways(found[:_MOST_SEGMENTS], usual)
        yield
    return Lexicon(
        findings.vocabularies,
        ways,
        _patterns(lessons, findings),
        {lessons[index].id: spans for index, spans in findings.spans.items()},
        float(np.median(usual)) if usual else None,
        max(len(lesson.rows) for lesson in lessons),
    )
