"""Which guesses are worth a question. Each one costs the person effort."""

from ..engine.decision import Decision, Guess, Reason, Source, Verdict

_NAMED_BELIEF = 0.5
"""The generic model finds some sentence in any sound, so it must think one likely."""

_NAMED_DESPITE_A_NO = 0.9
_LIKELY = 0.1


def worth_asking(decision: Decision) -> list[Guess]:
    """Return the guesses to go on with, best first. None means "not understood"."""
    if decision.verdict is Verdict.REJECT:
        return []
    best = decision.guesses[0]
    if decision.verdict is Verdict.ACT:
        return [best]
    likely = [guess for guess in decision.guesses if guess.confidence >= _LIKELY]
    if best.source is not Source.NAMES:
        return [
            g for g in decision.guesses if g.source is not Source.NAMES or g in likely
        ][:2]
    # A reading that was marked against drops behind even the unlikely ones.
    was_refused = decision.reason is Reason.CORRECTED or best not in likely
    needed = _NAMED_DESPITE_A_NO if was_refused else _NAMED_BELIEF
    if sum(guess.confidence for guess in likely) < needed:
        return [guess for guess in likely if guess.source is not Source.NAMES][:1]
    return likely[:2]
