"""Counting what happened to each try."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from custom_components.own_words.engine.audio import Floats
from custom_components.own_words.engine.decision import Verdict
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.recogniser import Recogniser

from .bench import listen
from .report import percent, share

GATE_COLUMNS = ("Acts rightly", "Acts wrongly", "Asks", "Refuses")


@dataclass(frozen=True, slots=True)
class Outcome:
    """One try."""

    speaker: str
    meant: Frame
    guess: Frame | None
    verdict: Verdict = Verdict.ASK

    @property
    def is_right(self) -> bool:
        """Tell whether the best guess was what was meant."""
        return self.guess == self.meant


def tried(recogniser: Recogniser, speaker: str, wave: Floats, meant: Frame) -> Outcome:
    """Stream one try."""
    decision = listen(recogniser, wave).decision
    return Outcome(
        speaker, meant, decision.best.frame if decision.best else None, decision.verdict
    )


def gathered[K, T](results: Iterable[dict[K, list[T]]]) -> dict[K, list[T]]:
    """Join the lists that several jobs made under the same keys."""
    joined: dict[K, list[T]] = defaultdict(list)
    for result in results:
        for key, found in result.items():
            joined[key] += found
    return joined


def is_right(outcome: Outcome) -> bool:
    """Select right best guesses."""
    return outcome.is_right


def acts(outcome: Outcome) -> bool:
    """Select actions."""
    return outcome.verdict is Verdict.ACT


def acts_rightly(outcome: Outcome) -> bool:
    """Select right actions."""
    return acts(outcome) and outcome.is_right


def acts_wrongly(outcome: Outcome) -> bool:
    """Select wrong actions."""
    return acts(outcome) and not outcome.is_right


type Selector = Callable[[Outcome], bool]


def rate(outcomes: Sequence[Outcome], select: Selector = is_right) -> float:
    """Return a percentage."""
    return percent(sum(map(select, outcomes)), len(outcomes))


def counted(outcomes: Sequence[Outcome], select: Selector = is_right) -> str:
    """Return a percentage with its counts."""
    return share(sum(map(select, outcomes)), len(outcomes))


def worst_speaker(outcomes: Sequence[Outcome], select: Selector = is_right) -> str:
    """Return the lowest rate of a good thing, or the highest of untaught actions."""
    speakers = {outcome.speaker for outcome in outcomes}
    rates = [
        rate([o for o in outcomes if o.speaker == one], select) for one in speakers
    ]
    return f"{max(rates) if select is acts else min(rates):.1f}%"


def gate_cells(outcomes: Sequence[Outcome]) -> list[str]:
    """Return the cells of GATE_COLUMNS."""
    verdicts = Counter(outcome.verdict for outcome in outcomes)
    others = [
        share(verdicts[verdict], len(outcomes))
        for verdict in (Verdict.ASK, Verdict.REJECT)
    ]
    return [counted(outcomes, acts_rightly), counted(outcomes, acts_wrongly), *others]
