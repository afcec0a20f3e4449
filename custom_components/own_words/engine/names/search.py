"""A search in which the decoder may write only legal sentences.

It is best-first and works in batches, since a pass over the weights costs little more
for many hypotheses than for a few. Clear speech keeps one or two in play. When the
leader turns out badly, those that were passed over get their turn.
"""

import heapq
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ..audio import Floats
from .automaton import State
from .decoder import Decoding
from .spelling import NUMBER_MARK
from .vocabulary import END, Vocabulary

BATCH = 12
MOST_PASSES = 96
CAPACITY = BATCH * MOST_PASSES + 4

_LETTER_BONUS = 0.6
"""Offsets the cost of each letter, or unclear speech would always read as "no"."""
_LETTERS_A_SECOND = 16
"""Beyond this rate the bonus is taken back: the decoder is making words up."""

_WINDOW_NATS = 4.0
"""A hypothesis this far behind the leader waits."""
_STOP_NATS = 3.0
"""A hypothesis this far behind a whole sentence is given up."""
_BACKTRACKING_PASSES = 5
"""After these, only the latest batch goes on, so that the search comes to an end."""
_MOST_NUMBERS = 4
_MOST_PUNCTUATION = 4
_HOPELESS_NATS = 9.0
"""With a token this far behind the decoder's free choice, nothing will be believed."""
_HOPELESS_BATCH = 2
"""Enough to finish with a guess."""
_TRIED_BLINDLY = 32
"""After so many of a fork's best ways, those that cannot be legal are sifted out."""


@dataclass(frozen=True, slots=True)
class Step:
    """One token of a hypothesis."""

    log_chance: float
    regret: float
    """How far it falls behind the decoder's free choice, in nats."""
    letters: float
    """0 for punctuation and for the end."""


@dataclass(frozen=True, slots=True)
class Hypothesis:
    """The beginning of a legal sentence, or all of one."""

    state: State
    room: float
    """How many more letters the speech has time for."""
    spelling: bytes = b""
    steps: tuple[Step, ...] = ()
    score: float = 0.0
    in_number: bool = False
    token: int = END
    parent: int | None = None
    """The place of the token before, in the decoding."""

    @classmethod
    def start(cls, state: State, seconds: float) -> Hypothesis:
        """Return the empty hypothesis for speech of some length."""
        return cls(state, _LETTERS_A_SECOND * seconds)

    @property
    def is_paused(self) -> bool:
        """Tell whether the last token was punctuation."""
        return bool(self.steps) and not self.steps[-1].letters

    @property
    def is_hopeless(self) -> bool:
        """Tell whether the speech is clearly something else."""
        return any(step.regret > _HOPELESS_NATS for step in self.steps)

    @property
    def may_pause(self) -> bool:
        """Limit punctuation, with which the decoder would spell out a-n-y word."""
        marks = sum(not step.letters for step in self.steps)
        return not self.is_paused and marks < _MOST_PUNCTUATION


def search(
    decoding: Decoding,
    vocabulary: Vocabulary,
    prompt: Sequence[int],
    start: Hypothesis,
    log_prior: Callable[[Hypothesis], float],
) -> list[Hypothesis]:
    """Return whole sentences, best first."""
    places = decoding.feed(prompt, [None, *range(len(prompt) - 1)])[-1:]
    batch = [start]
    frontier = _Frontier()
    ended: dict[bytes, Hypothesis] = {}
    best = -np.inf
    for passes in range(MOST_PASSES):
        if passes >= _BACKTRACKING_PASSES:
            frontier.clear()
        for each, place, logits in zip(
            batch, places, decoding.logits(places), strict=True
        ):
            fork = _Fork(vocabulary, each, place, logits)
            frontier.add(fork)
            rival = ended.get(each.spelling)
            if (whole := fork.ending()) and not (rival and rival.score > whole.score):
                ended[whole.spelling] = whole
                if whole.score > best:
                    best = max(best, whole.score + log_prior(whole))
        batch = frontier.take(floor=best - _STOP_NATS)
        if not batch:
            break
        if ended and all(each.is_hopeless for each in batch):
            del batch[_HOPELESS_BATCH:]
            frontier.clear()
        places = decoding.feed(
            [each.token for each in batch], [each.parent for each in batch]
        )
    return sorted(ended.values(), key=lambda each: -each.score)


class _Fork:
    """The decoder's view of what follows one hypothesis."""

    def __init__(
        self, vocabulary: Vocabulary, stem: Hypothesis, place: int, logits: Floats
    ) -> None:
        self._vocabulary, self._stem, self._place = vocabulary, stem, place
        self._logits = logits
        # Lower weights would be subnormal floats, which are very slow.
        weights = np.exp(np.maximum(logits - logits.max(), -60))
        grouped = np.bincount(vocabulary.group_of, weights[:END]) / weights.sum()
        self._log_chances = np.log(grouped.astype(np.float32))
        self._end = float(np.log(weights[END] / weights.sum()))
        self._free_choice = max(float(self._log_chances.max()), self._end)
        self.ways = self._ranked()
        """The scores of the groups that may be legal, best first."""

    def ending(self) -> Hypothesis | None:
        """Return the hypothesis as a whole sentence, if it may stop here."""
        stem = self._stem
        if not (stem.spelling and stem.state.finished):
            return None
        step = Step(self._end, self._free_choice - self._end, 0)
        return replace(stem, steps=(*stem.steps, step), score=stem.score + self._end)

    def extend(self, index: int, score: float) -> Hypothesis | None:
        """Return the hypothesis with a group added, if that is legal."""
        stem, vocabulary = self._stem, self._vocabulary
        group = vocabulary.groups[index]
        spelling = group.spell(in_number=stem.in_number)
        state = stem.state.after(spelling)
        if state is None or not (spelling or stem.may_pause):
            return None
        log_chance = float(self._log_chances[index])
        letters = float(vocabulary.letters[index])
        return Hypothesis(
            state,
            max(0, stem.room - letters),
            stem.spelling + spelling,
            (*stem.steps, Step(log_chance, self._free_choice - log_chance, letters)),
            score,
            group.ends_in_digit,
            vocabulary.likeliest(index, self._logits),
            self._place,
        )

    def _ranked(self) -> Iterator[tuple[float, int]]:
        letters = self._vocabulary.letters
        in_time = np.minimum(letters, self._stem.room)
        scores = self._log_chances + _LETTER_BONUS * (2 * in_time - letters)
        scores += self._stem.score

        def in_order(groups: NDArray[np.intp]) -> Iterator[tuple[float, int]]:
            groups = groups[np.argsort(-scores[groups])]
            return zip(scores[groups].tolist(), groups.tolist(), strict=True)

        best = np.argpartition(scores, -_TRIED_BLINDLY)[-_TRIED_BLINDLY:]
        yield from in_order(best)
        possible = self._vocabulary.starting_with(self._openings())
        yield from in_order(np.setdiff1d(possible, best, assume_unique=True))

    def _openings(self) -> Iterator[bytes]:
        """Yield the next byte, and the next two, of each legal way on."""
        state = self._stem.state
        firsts = state.next_bytes()
        if self._stem.in_number:
            firsts.update(NUMBER_MARK)
        for first in firsts:
            yield bytes([first])
            if following := state.after(bytes([first])):
                yield from (bytes([first, second]) for second in following.next_bytes())


class _Frontier:
    """The untried continuations. The automaton is asked only about the best."""

    def __init__(self) -> None:
        self._heap: list[tuple[float, int, int, _Fork]] = []
        self._count = 0

    def add(self, fork: _Fork) -> None:
        """Queue a fork's best remaining way."""
        if way := next(fork.ways, None):
            self._count += 1
            heapq.heappush(self._heap, (-way[0], self._count, way[1], fork))

    def clear(self) -> None:
        """Give up everything that has waited."""
        self._heap.clear()

    def take(self, floor: float) -> list[Hypothesis]:
        """Remove the next batch, none of which scores below a floor."""
        batch: list[Hypothesis] = []
        numbers = 0
        while self._heap and len(batch) < BATCH and -self._heap[0][0] > floor:
            cost, _, index, fork = heapq.heappop(self._heap)
            self.add(fork)
            if (found := fork.extend(index, -cost)) is None:
                continue
            # Any number is as legal as the next, so they would fill the batch.
            numbers += found.in_number
            if found.in_number and numbers > _MOST_NUMBERS:
                continue
            batch.append(found)
            # Punctuation is always legal, so it does not show a way forward.
            if not found.is_paused or found.state.finished:
                floor = max(floor, found.score - _WINDOW_NATS)
        return batch
