"""How far the generic model's readings count for one person."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from ..engine.decision import Decision, Reason, Verdict
from ..engine.encoder import Encoding
from ..engine.example import Trust
from ..engine.gate import RISKY_CONFIDENCE
from ..engine.situation import Reading
from ..home.frames import NO, YES
from .person import Person
from .surroundings import Surroundings


def name_reader(
    person: Person, area_id: str | None
) -> Callable[[Encoding], Sequence[Reading]] | None:
    """Return a Situation's read_names. A person's own yes or no ends the plain one."""
    if person.names is None:
        return None
    read = person.names.reader_for(area_id)
    own = {word for word in (YES, NO) if person.library.lessons_for(word, Trust.TAUGHT)}
    return lambda encoding: [one for one in read(encoding) if one.frame not in own]


def held_to_risk(decision: Decision, here: Surroundings) -> Decision:
    """Ask for the closer match that a risky thing needs.

    The gate does this for the devices in lessons. What a name or a sentence reaches is
    known only once it has been heard.
    """
    best = decision.best
    if (
        best
        and decision.verdict is Verdict.ACT
        and best.confidence < RISKY_CONFIDENCE
        and any(map(here.is_risky, here.meanings_here(best.frame)))
    ):
        return replace(decision, verdict=Verdict.ASK, reason=Reason.DOUBTFUL)
    return decision
