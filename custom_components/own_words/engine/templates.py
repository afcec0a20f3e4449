"""Every example, indexed so that only a few are aligned with an utterance."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .audio import Floats
from .example import Example, Trust
from .sound import unit

_COARSE = 128
_COARSE_PER_COMMAND = 8
_FINE = 28
_FINE_PER_COMMAND = 4
_OPENING_ROWS = 8
_CONTINUATIONS = 32


@dataclass(frozen=True, slots=True, eq=False)
class Template:
    """An example's rows: all of them, or those after its false starts."""

    example: Example
    rows: NDArray[np.int8]


def _summaries(rows: Floats, weights: Floats) -> Floats:
    """Return one vector for the whole sound and one for its opening."""
    return unit(np.stack([weights @ rows, rows[:_OPENING_ROWS].sum(axis=0)]))


def _varied(ranked: Iterator[Template], most: int, per_command: int) -> list[Template]:
    """Take the first templates, leaving room for rivals of a much-taught command."""
    taken: list[Template] = []
    counts: Counter[object] = Counter()
    for template in ranked:
        command = (template.example.frame, template.example.trust)
        if counts[command] < per_command:
            counts[command] += 1
            taken.append(template)
            if len(taken) == most:
                break
    return taken


class Templates:
    """Adding and removing take constant time."""

    def __init__(self) -> None:
        self._templates: list[Template] = []
        self._places: dict[str, list[int]] = {}
        self._summaries = np.empty((2, 0, 0), np.float32)

    def add(self, example: Example) -> None:
        """Index an example that is not here yet."""
        sound = example.sound
        self._places[example.id] = []
        for start in {0, sound.fluent_start}:
            place = len(self._templates)
            summaries = _summaries(unit(sound.rows[start:]), sound.foreground[start:])
            if place == self._summaries.shape[1]:
                growth = (
                    (0, 0),
                    (0, place + 64),
                    (0, summaries.shape[1] - self._summaries.shape[2]),
                )
                self._summaries = np.pad(self._summaries, growth)
            self._summaries[:, place] = summaries
            self._templates.append(Template(example, sound.rows[start:]))
            self._places[example.id].append(place)

    def remove(self, example_id: str) -> None:
        """Drop an example, filling its places with the last templates."""
        for place in sorted(self._places.pop(example_id), reverse=True):
            last = self._templates.pop()
            if place < len(self._templates):
                self._templates[place] = last
                self._summaries[:, place] = self._summaries[:, len(self._templates)]
                places = self._places[last.example.id]
                places[places.index(len(self._templates))] = place

    def _ranked(self, which: int, summary: Floats) -> Iterator[Template]:
        if self._templates:
            order = np.argsort(
                self._summaries[which, : len(self._templates)] @ -summary
            )
            yield from (self._templates[place] for place in order)

    def shortlist(
        self, rows: Floats, weights: Floats, without: str | None
    ) -> list[Template]:
        """Narrow down by average sound, then by how well each row is found anywhere."""
        ranked = self._ranked(0, _summaries(rows, weights)[0])
        others = (template for template in ranked if template.example.id != without)
        coarse = _varied(others, _COARSE, _COARSE_PER_COMMAND)
        if len(coarse) <= _FINE:
            return coarse
        lengths = np.array([len(template.rows) for template in coarse])
        starts = np.cumsum(lengths) - lengths
        similar = unit(np.concatenate([template.rows for template in coarse])) @ rows.T
        theirs = np.add.reduceat(similar.max(axis=1), starts) / lengths
        ours = np.maximum.reduceat(similar, starts) @ weights / weights.sum()
        return _varied(
            (coarse[k] for k in np.argsort(-theirs - ours)), _FINE, _FINE_PER_COMMAND
        )

    def opening_like(self, rows: Floats, other_than: object) -> list[Template]:
        """Return the examples of other commands that begin most like these rows."""
        ranked = self._ranked(1, _summaries(rows, np.ones(len(rows), np.float32))[1])
        others = (
            template
            for template in ranked
            if template.example.frame != other_than
            and template.example.trust is not Trust.AGAINST
        )
        return _varied(others, _CONTINUATIONS, 2)
