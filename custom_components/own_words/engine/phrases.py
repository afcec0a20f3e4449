"""Whole taught phrases as evidence."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property
from operator import attrgetter

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from .alignment import align
from .audio import Floats
from .example import Trust
from .frame import Frame
from .sound import Sound, unit
from .templates import Template, Templates

ALIKE = 0.45
"""Two sounds nearer than this are taken for the same words."""

_DISTANCE = attrgetter("distance")
_REPEAT_WEIGHT = 0.15
_LEAST_WEIGHT = 0.02
_LEAST_SOLO_WEIGHT = 0.25
_SURELY_PERSON = 0.7
_WORST_SHARE = 0.1
_SECOND_SHARE = 0.4
_USUAL_SECOND_GAP = 0.05
_LARGEST_SECOND_GAP = 0.12
_TRIMMED_COST = 0.03
_UNCONFIRMED_COST = 0.02
_DOUBTED_COST = 0.3
_DUELS = 3
_SHARED_DISTANCE = 0.4
_FEWEST_SHARED_ROWS = 6
_FULLY_SHARED_ROWS = 20
_LARGEST_DUEL_SHARE = 0.85


@dataclass(frozen=True, slots=True)
class Query:
    """An utterance, ready for arithmetic."""

    rows: Floats
    weights: Floats
    """How much it matters if each row is left unexplained."""
    owed: Floats
    """The same, but trusting the foreground chances only under background talk."""
    is_crowded: bool = False

    @classmethod
    def of(cls, sound: Sound) -> Query:
        """Prepare a sound."""
        rows, foreground = sound.surroundings or (sound.rows, sound.foreground)
        if sound.surroundings:
            weights = np.maximum(foreground**2, _LEAST_WEIGHT)
            return cls(
                unit(rows),
                weights,
                weights * (weights > _SURELY_PERSON),
                is_crowded=True,
            )
        weights = np.maximum(foreground, _LEAST_SOLO_WEIGHT)
        owed = np.ones_like(weights)
        owed[: sound.fluent_start] = 0
        weights[: sound.fluent_start] *= _REPEAT_WEIGHT
        return cls(unit(rows), weights, owed)


@dataclass(frozen=True, slots=True)
class Match:
    """How near one example is."""

    template: Template
    distance: float
    worst: float
    """Over the worst stretch of a short word's length."""
    unexplained_rows: float
    path: NDArray[np.bool_]
    doubted: bool = False
    """Whether the example looks wrongly labelled."""


@dataclass(frozen=True)
class Candidate:
    """One taught command, by its nearest examples."""

    frame: Frame
    matches: list[Match]
    """Nearest first."""

    @property
    def distance(self) -> float:
        """Let a second example back the nearest, not outvote it: wordings differ."""
        nearest, *others = (match.distance for match in self.matches)
        gap = (
            min(others[0] - nearest, _LARGEST_SECOND_GAP)
            if others
            else _USUAL_SECOND_GAP
        )
        return nearest + _SECOND_SHARE * gap

    @property
    def backing(self) -> list[Match]:
        """Return the examples that seem to be the same words as the nearest."""
        limit = self.matches[0].distance + _LARGEST_SECOND_GAP
        return [match for match in self.matches if match.distance <= limit]

    @cached_property
    def expected_rows(self) -> Floats:
        """Return what this command should sound like at each row of the utterance."""
        warped = (
            match.path[:, : len(match.template.rows)] @ unit(match.template.rows)
            for match in self.backing
        )
        return unit(np.sum([unit(rows) for rows in warped], axis=0))

    def nearest(self, *trusts: Trust) -> list[float]:
        """Return the distances of the examples that are trusted in these ways."""
        return [m.distance for m in self.matches if m.template.example.trust in trusts]


@dataclass(frozen=True, slots=True)
class Phrases:
    """What the examples say about one utterance."""

    query: Query
    candidates: list[Candidate]
    """Best first."""
    against: dict[Frame, float]
    """The distance to a sound that a person said does not mean this frame."""

    def lead(self, one: Candidate, other: Candidate) -> float:
        """Return how much better one command fits than another.

        Long commands may differ in one short word. The more that two have in common,
        the more they are judged only where they differ.
        """
        overall = other.distance - one.distance
        ours, theirs = one.expected_rows, other.expected_rows
        apart = uniform_filter1d(1 - np.vecdot(ours, theirs), 3)
        shared = np.count_nonzero(apart < _SHARED_DISTANCE)
        share = np.interp(
            shared, [_FEWEST_SHARED_ROWS, _FULLY_SHARED_ROWS], [0, _LARGEST_DUEL_SHARE]
        )
        # Rows that only one covers differ most; rows that neither covers do not count.
        telling = (
            apart**6 * self.query.weights * (ours.any(axis=1) | theirs.any(axis=1))
        )
        local = (
            telling @ np.vecdot(ours - theirs, self.query.rows) / (telling.sum() + 1e-3)
        )
        return float(share * local + (1 - share) * overall)

    def ranked(self) -> Phrases:
        """Order by distance, then let the nearest few meet one to one."""
        candidates = sorted(self.candidates, key=_DISTANCE)
        for place in range(1, min(len(candidates), _DUELS + 1)):
            if self.lead(candidates[place], candidates[0]) > 0:
                candidates.insert(0, candidates.pop(place))
        return replace(self, candidates=candidates)

    def doubting_nearest(self) -> Phrases:
        """Rank again, holding the best command's nearest example to be mislabelled."""
        best, *rest = self.candidates
        nearest, *others = best.matches
        doubted = replace(
            nearest, distance=nearest.distance + _DOUBTED_COST, doubted=True
        )
        demoted = Candidate(best.frame, sorted([doubted, *others], key=_DISTANCE))
        return replace(self, candidates=sorted([demoted, *rest], key=_DISTANCE))


def matches(query: Query, templates: list[Template]) -> list[Match]:
    """Align with each template."""
    if not templates:
        return []
    aligned = align(
        query.rows, query.weights, [unit(template.rows) for template in templates]
    )
    covered = aligned.path.any(axis=2)
    distances = (1 - _WORST_SHARE) * aligned.mean + _WORST_SHARE * aligned.worst
    return [
        Match(
            template,
            distance
            + _TRIMMED_COST * (len(template.rows) < len(template.example.sound.rows))
            + _UNCONFIRMED_COST * (template.example.trust is Trust.UNCONFIRMED),
            worst,
            unexplained,
            path,
        )
        for template, distance, worst, unexplained, path in zip(
            templates,
            distances.tolist(),
            aligned.worst.tolist(),
            (query.owed @ ~covered).tolist(),
            aligned.path.swapaxes(0, 1),
            strict=True,
        )
    ]


def match_phrases(
    query: Query, templates: Templates, without: str | None = None
) -> Phrases:
    """Rank the taught commands, leaving out one example if asked."""
    found = matches(query, templates.shortlist(query.rows, query.weights, without))
    by_frame: dict[Frame, dict[str, Match]] = defaultdict(dict)
    against: dict[Frame, float] = {}
    for match in sorted(found, key=_DISTANCE):
        example = match.template.example
        if example.trust is Trust.AGAINST:
            against.setdefault(example.frame, match.distance)
        else:
            by_frame[example.frame].setdefault(example.id, match)
    candidates = [
        Candidate(frame, list(found.values())) for frame, found in by_frame.items()
    ]
    return Phrases(query, candidates, against).ranked()
