"""What is worked out from a person's lessons between commands."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from .example import Example, Trust
from .frame import Frame
from .phrases import Query, matches
from .sound import unit
from .templates import Template
from .words.finding import Lesson, Work
from .words.lexicon import Lexicon, build_lexicon

_MOST_ROWS = 12_000
_LONGEST_LESSON_ROWS = 300
_PER_VALUE = 16
_PER_COMMAND = 3
_SPREAD_COMMANDS = 30
_SPREAD_TAKES = 4
_OTHER_WORDING = 0.62
_FEWEST_FRAMES = 3
_BETWEEN_YIELDS = 2000


@dataclass(frozen=True, slots=True)
class Knowledge:
    """Derived from the taught examples alone."""

    spread: float | None = None
    """The usual distance between two takes of one command."""
    lexicon: Lexicon | None = None
    studied: tuple[Example, ...] = ()
    """The examples that the lexicon was made from."""
    sources: frozenset[str] = frozenset()
    """The ids of all the examples that any of this rests on."""


def _spread(commands: list[list[Example]]) -> Work[float | None]:
    distances = []
    for newest, *others in commands:
        templates = [Template(other, other.sound.rows) for other in others]
        found = [match.distance for match in matches(Query.of(newest.sound), templates)]
        distances += [distance for distance in found if distance < _OTHER_WORDING]
        yield
    return float(np.median(distances)) if len(distances) > 1 else None


def _representatives(commands: dict[Frame, list[Example]]) -> Work[tuple[Example, ...]]:
    """Choose a bounded set in which the rarest values are served first."""
    waiting = [
        examples[take]
        for take in range(_PER_COMMAND)
        for frame, examples in commands.items()
        if len(frame) > 1 and take < len(examples)
        if len(examples[take].sound.rows) <= _LONGEST_LESSON_ROWS
    ]
    chosen: list[Example] = []
    counts: Counter[tuple[str, str]] = Counter()
    rows = 0
    for wanted in range(1, _PER_VALUE + 1):
        passed_over = []
        for number, example in enumerate(waiting):
            if any(counts[word] < wanted for word in example.frame.items()):
                rows += len(example.sound.rows)
                if rows > _MOST_ROWS:
                    return tuple(chosen)
                chosen.append(example)
                counts.update(example.frame.items())
            else:
                passed_over.append(example)
            if not number % _BETWEEN_YIELDS:
                yield
        waiting = passed_over
    return tuple(chosen)


def study(examples: list[Example], before: Knowledge) -> Work[Knowledge]:
    """Measure how much this person varies, and find their words."""
    commands = defaultdict(list)
    for example in reversed(examples):
        if example.trust is Trust.TAUGHT:
            commands[example.frame].append(example)
    repeated = [takes[:_SPREAD_TAKES] for takes in commands.values() if len(takes) > 1]
    del repeated[_SPREAD_COMMANDS:]
    spread = yield from _spread(repeated)
    studied = yield from _representatives(commands)
    lexicon = None
    if studied == before.studied:
        lexicon = before.lexicon
    elif len({example.frame for example in studied}) >= _FEWEST_FRAMES:
        lexicon = yield from build_lexicon(
            [
                Lesson(e.id, e.frame, unit(e.sound.rows[e.sound.fluent_start :]))
                for e in studied
            ]
        )
    sources = frozenset(
        example.id for takes in [studied, *repeated] for example in takes
    )
    return Knowledge(spread, lexicon, studied, sources)
