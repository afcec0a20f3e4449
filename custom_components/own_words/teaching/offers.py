"""Which guesses are worth a question. Each one costs the person effort."""

from ..engine.decision import Decision, Guess, Reason, Source, Verdict

_NAMED_BELIEF = 0.5
"""The generic model finds some sentence in any sound, so it must think one likely."""

_NAMED_DESPITE_A_NO = 0.9
_RIVAL = 0.1


def worth_asking(decision: Decision) -> list[Guess]:
    """Return the guesses to go on with, best first. None means "not understood"."""
    if decision.verdict is Verdict.REJECT:
        return []
    best, *rest = decision.guesses
    if decision.verdict is Verdict.ACT:
        return [best]
    taught = [guess for guess in rest if guess.source is not Source.NAMES]
    needed = (
        _NAMED_DESPITE_A_NO if decision.reason is Reason.CORRECTED else _NAMED_BELIEF
    )
    if (
        best.source is Source.NAMES
        and sum(guess.confidence for guess in decision.guesses) < needed
    ):
        return [guess for guess in taught[:1] if guess.confidence >= _RIVAL]
    rivals = [
        guess
        for guess in rest
        if guess.confidence >= _RIVAL or Source.NAMES not in {best.source, guess.source}
    ]
    return [best, *rivals[:1]]
