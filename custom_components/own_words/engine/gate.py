"""The one place that decides between acting, asking and refusing."""

from dataclasses import dataclass, replace
from math import exp

from .chance import chance
from .decision import Decision, Guess, Reason, Source, Verdict
from .encoder import Encoding
from .evidence import Evidence, phrase_measures, sentence_measures
from .example import Trust
from .frame import Frame
from .phrases import ALIKE, Candidate
from .situation import Caution, Reading, Situation

ACT_CONFIDENCE = {Caution.CAREFUL: 0.97, Caution.BALANCED: 0.9, Caution.EAGER: 0.75}
RISKY_CONFIDENCE = 0.98
_ASK_CONFIDENCE = 0.2
_OPPOSITE_RATIO = 0.05
_GUESSES = 4
_WEIGHED = 9
"""In noise, the command that habit expects may be well down the list."""

_DISTANCE_PER_NAT = 0.025
_LARGEST_PRIOR_NATS = 3
_AGAINST_GAP = 0.12
_FARTHEST_AGAINST = 0.65
_OVERRULED_NATS = 8
_UNEXPLAINED_ROWS = 5
_AGREEMENT_GAIN = 6
_OUTSPOKEN_NATS = 4
_NATS_PER_MARGIN = 1.5


@dataclass(slots=True)
class _View:
    """What one kind of evidence holds about one frame."""

    frame: Frame
    source: Source
    confidence: float
    weight: float
    """Orders the views. Only this, never the confidence, is touched by the prior."""
    objection: Reason | None = None
    text: str | None = None


def _objection(candidate: Candidate) -> Reason | None:
    nearest = candidate.matches[0]
    taught = min(candidate.nearest(Trust.TAUGHT), default=2)
    if nearest.doubted or (
        nearest.template.example.trust is Trust.PROVISIONAL and taught > ALIKE
    ):
        return Reason.PROVISIONAL
    return Reason.DOUBTFUL if nearest.unexplained_rows >= _UNEXPLAINED_ROWS else None


def _against_open_rivals(evidence: Evidence, candidate: Candidate) -> Evidence:
    """Leave out rivals that were refused for this sound: they cast no doubt."""
    kept = [
        one
        for one in evidence.phrases.candidates
        if one is candidate or not _is_corrected(one.frame, evidence)[1]
    ]
    return replace(evidence, phrases=replace(evidence.phrases, candidates=kept))


def _taught_views(evidence: Evidence) -> list[_View]:
    views = []
    if candidates := evidence.phrases.candidates[:_WEIGHED]:
        measures = [
            phrase_measures(_against_open_rivals(evidence, one), one)
            for one in candidates[:2]
        ]
        chances = [chance(Source.PHRASE, one) for one in measures]
        # A lesson that differs in one word fits well, but the words tell them apart.
        lead = chances[0] * exp(-_OUTSPOKEN_NATS * measures[0]["outspoken"])
        for place, candidate in enumerate(candidates):
            behind = max(0, evidence.phrases.lead(candidates[0], candidate))
            weight = (chances[0] if place else lead) * exp(-behind / _DISTANCE_PER_NAT)
            confidence = (
                chances[place] if place < len(chances) else min(weight, chances[-1])
            )
            views.append(
                _View(
                    candidate.frame,
                    Source.PHRASE,
                    confidence,
                    weight,
                    _objection(candidate),
                )
            )
    for sentence in evidence.sentences:
        confidence = chance(Source.WORDS, sentence_measures(evidence, sentence))
        # The fit is for best sentences. One that is well behind is ruled out by that.
        confidence = min(confidence, exp(_NATS_PER_MARGIN * min(sentence.margin, 0)))
        views.append(_View(sentence.frame, Source.WORDS, confidence, confidence))
    return views


def _with_names(views: list[_View], readings: list[Reading]) -> list[_View]:
    """Add the generic model's readings, which count for less than lessons."""
    total = sum(reading.confidence for reading in readings) + 1e-12
    for reading in readings:
        for view in views:
            if view.frame == reading.frame:
                view.weight *= 1 + _AGREEMENT_GAIN * reading.confidence / total
    return views + [
        _View(r.frame, Source.NAMES, r.confidence, r.confidence**2, text=r.text)
        for r in readings
    ]


def _is_corrected(frame: Frame, evidence: Evidence) -> tuple[bool, bool]:
    """Tell whether this reading was refused for such a sound, and for this very one."""
    if frame not in evidence.phrases.against:
        return False, False
    against = evidence.phrases.against[frame]
    own = min(
        (c.distance for c in evidence.phrases.candidates if c.frame == frame),
        default=ALIKE,
    )
    reach = min(own + _AGAINST_GAP, _FARTHEST_AGAINST)
    return against < max(ALIKE, reach), against < min(ALIKE, reach)


def _merged(views: list[_View], evidence: Evidence, situation: Situation) -> _View:
    """Join the views of one frame."""
    frame, strongest = views[0].frame, max(views, key=lambda view: view.weight)
    # Phrases and words read the same lessons, so they do not add up; names do.
    taught = max(
        (v.confidence for v in views if v.source is not Source.NAMES), default=0
    )
    named = next((view for view in views if view.source is Source.NAMES), None)
    confidence = 1 - (1 - taught) * (1 - (named.confidence if named else 0))
    nats = max(
        -_LARGEST_PRIOR_NATS, min(situation.log_prior(frame), _LARGEST_PRIOR_NATS)
    )
    objection = max(views, key=lambda view: view.confidence).objection
    corrected, overruled = _is_corrected(frame, evidence)
    if overruled:
        nats -= _OVERRULED_NATS
    return _View(
        frame,
        strongest.source,
        confidence,
        sum(view.weight for view in views) * exp(nats),
        Reason.CORRECTED if corrected else objection,
        named.text if named else None,
    )


def _judge(views: list[_View], evidence: Evidence, situation: Situation) -> Decision:
    frames = dict.fromkeys(view.frame for view in views)
    merged = [
        _merged([v for v in views if v.frame == f], evidence, situation) for f in frames
    ]
    merged.sort(key=lambda view: -view.weight)
    if not merged:
        return Decision(Verdict.REJECT, Reason.NOTHING_TAUGHT)
    best, *others = merged
    guesses = tuple(
        Guess(v.frame, v.confidence, v.source, v.text) for v in merged[:_GUESSES]
    )
    rivals = [view for view in others if view.objection is not Reason.CORRECTED]
    rival = max((view.confidence for view in rivals), default=0)
    needed = ACT_CONFIDENCE[situation.caution]
    if situation.is_risky(best.frame):
        needed = RISKY_CONFIDENCE
    tied = rival >= (_ASK_CONFIDENCE if best.source is Source.NAMES else 0.5) or any(
        view.weight > _OPPOSITE_RATIO * best.weight
        and situation.are_opposite(best.frame, view.frame)
        for view in rivals
    )
    # Close rivals share the belief that the sound is known at all.
    if best.confidence + rival < _ASK_CONFIDENCE and not evidence.is_familiar:
        return Decision(Verdict.REJECT, Reason.UNKNOWN, guesses)
    if tied or (
        best.confidence < needed and others and others[0].weight > best.weight / 4
    ):
        return Decision(Verdict.ASK, best.objection or Reason.NEAR_TIE, guesses)
    if best.objection or best.confidence < needed:
        return Decision(Verdict.ASK, best.objection or Reason.DOUBTFUL, guesses)
    return Decision(Verdict.ACT, Reason.SURE, guesses)


def decide(
    evidence: Evidence, situation: Situation, encoding: Encoding | None
) -> Decision:
    """Weigh the lessons, and then the house's names unless the lessons are sure."""
    views = _taught_views(evidence)
    decision = _judge(views, evidence, situation)
    if (
        decision.verdict is Verdict.ACT
        or situation.read_names is None
        or encoding is None
    ):
        return decision
    return _judge(
        _with_names(views, list(situation.read_names(encoding))), evidence, situation
    )
