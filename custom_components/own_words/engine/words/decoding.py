"""The search for the best sentence of found words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import uniform_filter1d

from ..alignment import in_context, similarities
from ..audio import Floats
from ..frame import Frame
from .lexicon import Lexicon, Pattern, Way

_NEVER = np.float32(-1e4)
_SHORTLIST = 16
_BEAM = 24
_STRETCH_COST = 0.06
_FILLER_FLOOR = 0.25
_FILLER_DISCOUNT = 0.12
_ORDER_WEIGHT = 0.2
_IMPOSSIBLE_HANDICAP = 0.5
_LONGEST_RATIO = 3
_MOST_ROWS = 300
_WORD_ROWS = 5


@dataclass(frozen=True, slots=True)
class Sentence:
    """One reading, and how well its weakest part is supported."""

    frame: Frame
    margin: float
    """Over the best other reading; negative if that one is better."""
    weakest_match: float
    weakest_support: int
    worst_filler: float
    extra_rows: int
    """Filler beyond the longest that the lessons hold in the same place."""


@dataclass(frozen=True, slots=True)
class _Spotted:
    """The likeliest words of one vocabulary, scored on every stretch."""

    values: list[str]
    ways: list[Way]
    scores: Floats
    """[way, first row, row after the last]"""


def _spot(rows: Floats, lexicon: Lexicon, vocabulary: str) -> _Spotted:
    entries = [
        (value, way)
        for (name, value), ways in lexicon.ways.items()
        if name == vocabulary
        for way in ways
    ]
    if len(entries) > _SHORTLIST:
        entries.sort(key=lambda entry: -(entry[1].rows @ rows.T).max(axis=1).mean())
    values, ways = map(list, zip(*entries[:_SHORTLIST], strict=True))
    similar, lengths = similarities(rows, [way.rows for way in ways])
    leaping = (similar + np.roll(similar, 1, axis=2)) / 2 - _STRETCH_COST
    scores = np.full((len(ways), len(rows) + 1, len(rows) + 1), _NEVER)
    # One alignment for each first row, behind two border columns.
    totals = np.full((len(rows), len(ways), lengths.max() + 2), _NEVER)
    for row in range(len(rows)):
        begun = slice(max(0, row - _LONGEST_RATIO * lengths.max()), row + 1)
        totals[row, :, 1] = 0
        live = totals[begun]
        stepped = (
            np.maximum(live[..., 2:] - _STRETCH_COST, live[..., 1:-1]) + similar[row]
        )
        live[..., 2:] = np.maximum(stepped, live[..., :-2] + leaping[row])
        totals[row, :, 1] = _NEVER
        scores[:, begun, row + 1] = live[:, np.arange(len(ways)), lengths + 1].T
    return _Spotted(values, ways, scores)


def _filler_matches(rows: Floats, heard: Floats) -> Floats:
    if not len(heard):
        return np.zeros(len(rows), np.float32)
    return np.asarray(in_context(rows, heard).max(axis=1))


class _Search:
    """Every sentence of one pattern."""

    def __init__(self, rows: Floats, pattern: Pattern, slots: list[_Spotted]) -> None:
        self._pattern, self._slots, self._length = pattern, slots, len(rows)
        self._matches = [_filler_matches(rows, heard) for heard in pattern.fillers]
        self._filled = [
            np.concatenate(
                [[0], np.cumsum(np.maximum(found - _FILLER_DISCOUNT, _FILLER_FLOOR))]
            )
            for found in self._matches
        ]
        # The best score from the end of each slot onwards makes the beam exact.
        self._ahead = [self._filled[-1][-1] - self._filled[-1]]
        for slot, filled in zip(slots[:0:-1], self._filled[-2:0:-1], strict=True):
            from_word = (slot.scores.max(axis=0) + self._ahead[0]).max(axis=1)
            self._ahead.insert(
                0, np.maximum.accumulate((from_word + filled)[::-1])[::-1] - filled
            )

    def _through_filler(self, scores: Floats, place: int) -> Floats:
        filled = self._filled[place]
        return np.asarray(
            np.maximum.accumulate(scores - filled, axis=-1) + filled, np.float32
        )

    def best(self) -> Iterator[tuple[float, Frame, tuple[int, ...]]]:
        """Yield the best sentences: score, frame, and the way chosen for each slot."""
        beam: list[tuple[int, ...]] = [()]
        entries = self._filled[0][None].astype(np.float32)
        for place, slot in enumerate(self._slots):
            exits = np.concatenate(
                [(entry[:, None] + slot.scores).max(axis=1) for entry in entries]
            )
            totals = (exits + self._ahead[place]).max(axis=1)
            kept = np.argsort(-totals)[:_BEAM]
            beam = [(*beam[k // len(slot.ways)], int(k % len(slot.ways))) for k in kept]
            entries = self._through_filler(exits[kept], place + 1)
        for total, choice in zip(totals[kept], beam, strict=True):
            if total > _NEVER / 2:
                words = (
                    slot.values[way]
                    for slot, way in zip(self._slots, choice, strict=True)
                )
                said = dict(zip(self._pattern.order, words, strict=True))
                score = float(total) + _ORDER_WEIGHT * self._pattern.log_share
                yield score, Frame(self._pattern.unsaid, **said), choice

    def _spans(self, choice: tuple[int, ...]) -> list[tuple[int, int]]:
        entry, tables = self._filled[0], []
        for place, way in enumerate(choice):
            tables.append(entry[:, None] + self._slots[place].scores[way])
            entry = self._through_filler(tables[-1].max(axis=0), place + 1)
        spans, start = list[tuple[int, int]](), len(entry) - 1
        for table, filled in zip(tables[::-1], self._filled[:0:-1], strict=True):
            stop = int((table.max(axis=0) - filled)[: start + 1].argmax())
            start = int(table[:, stop].argmax())
            spans.insert(0, (start, stop))
        return spans

    def examine(self, frame: Frame, choice: tuple[int, ...], margin: float) -> Sentence:
        """Measure one sentence's parts."""
        spans = self._spans(choice)
        placed = list(zip(self._slots, choice, spans, strict=True))
        matches = [
            max(slot.scores[way, start, stop] / (stop - start), _FILLER_FLOOR / 2)
            for slot, way, (start, stop) in placed
        ]
        edges = [0, *(edge for span in spans for edge in span), self._length]
        strange, extra = np.zeros(self._length, np.float32), 0
        for place, (start, stop) in enumerate(
            zip(edges[::2], edges[1::2], strict=True)
        ):
            strange[start:stop] = 1 - self._matches[place][start:stop]
            extra += max(0, stop - start - self._pattern.longest_fillers[place])
        return Sentence(
            frame,
            margin,
            weakest_match=float(min(matches)),
            weakest_support=min(slot.ways[way].support for slot, way, _ in placed),
            worst_filler=float(
                uniform_filter1d(strange, _WORD_ROWS, mode="constant").max()
            ),
            extra_rows=extra,
        )


def decode(
    rows: Floats, lexicon: Lexicon, is_possible: Callable[[Frame], bool]
) -> list[Sentence]:
    """Return the best few sentences that the house could carry out."""
    if len(rows) > min(_MOST_ROWS, _LONGEST_RATIO * lexicon.longest_rows):
        return []
    names = {
        lexicon.vocabularies[slot]
        for pattern in lexicon.patterns
        for slot in pattern.order
    }
    spotted = {name: _spot(rows, lexicon, name) for name in names}
    found: dict[Frame, tuple[float, _Search, tuple[int, ...]]] = {}
    for pattern in lexicon.patterns:
        slots = [spotted[lexicon.vocabularies[slot]] for slot in pattern.order]
        search = _Search(rows, pattern, slots)
        for score, frame, choice in search.best():
            if frame not in found or score > found[frame][0]:
                found[frame] = (score, search, choice)
    possible = sorted(filter(is_possible, found), key=lambda frame: -found[frame][0])
    # An impossible reading is never offered, but it still casts doubt on the others.
    scores = {
        f: found[f][0] - _IMPOSSIBLE_HANDICAP * (f not in possible) for f in found
    }
    sentences = []
    for frame in possible[:3]:
        score, search, choice = found[frame]
        rival = max((s for f, s in scores.items() if f != frame), default=score - 2)
        sentences.append(search.examine(frame, choice, score - rival))
    return sentences
