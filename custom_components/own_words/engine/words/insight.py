"""What has been found, for showing to a person."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ..example import Trust
from ..frame import Frame
from ..recogniser import Recogniser
from ..sound import ROW_SECONDS


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A lesson worth giving."""

    frame: Frame
    unlocks: int
    """How many wanted commands it would make possible, itself included."""


def found_words(recogniser: Recogniser) -> set[tuple[str, str]]:
    """Return each slot and value that has a word of its own."""
    if (lexicon := recogniser.knowledge.lexicon) is None:
        return set()
    slots = {slot for pattern in lexicon.patterns for slot in pattern.order}
    return {(slot, value) for slot in slots for value in lexicon.values(slot)}


def word_times(
    recogniser: Recogniser, example_id: str
) -> dict[str, tuple[float, float]]:
    """Return when each slot's word begins and ends, in seconds into the lesson."""
    if (
        lexicon := recogniser.knowledge.lexicon
    ) is None or example_id not in lexicon.spans:
        return {}
    sound = recogniser.examples[example_id].sound
    times = sound.times[sound.fluent_start :]
    return {
        slot: (float(times[span.start]), float(times[span.stop - 1]) + ROW_SECONDS)
        for slot, span in lexicon.spans[example_id].items()
    }


def _taught(recogniser: Recogniser) -> set[Frame]:
    return {e.frame for e in recogniser.examples.values() if e.trust is Trust.TAUGHT}


def untaught_combinations(
    recogniser: Recogniser, wanted: Iterable[Frame]
) -> list[Frame]:
    """Return the wanted commands that no lesson holds but the found words can say."""
    lexicon, taught = recogniser.knowledge.lexicon, _taught(recogniser)
    return [f for f in wanted if lexicon and f not in taught and lexicon.can_say(f)]


def best_next_lesson(
    recogniser: Recogniser, wanted: Collection[Frame]
) -> Suggestion | None:
    """Choose the wanted command that unlocks the most; the earliest of equals.

    A lesson with one new value among taught ones gives up its word.
    """
    taught = _taught(recogniser)
    covered = taught.union(untaught_combinations(recogniser, wanted))
    known = {word for frame in taught for word in frame.items()}
    missing = {frame: frame.items() - known for frame in wanted if frame not in covered}
    waiting = Counter(
        next(iter(words)) for words in missing.values() if len(words) == 1
    )
    suggestions = [
        Suggestion(frame, waiting[next(iter(words))] if len(words) == 1 else 1)
        for frame, words in missing.items()
    ]
    # Among equals, sharing a value with a lesson helps words to be found.
    return max(
        suggestions,
        key=lambda one: (one.unlocks, len(missing[one.frame]) < len(one.frame)),
        default=None,
    )
