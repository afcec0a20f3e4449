"""One person's examples, and what they say about a new sound."""

from dataclasses import replace

from .alignment import prefix_distances
from .chance import chance
from .decision import Decision, Source
from .encoder import Encoding
from .evidence import Evidence, phrase_measures
from .example import Example, Trust
from .frame import Frame
from .gate import decide
from .model import SpeechModel
from .phrases import ALIKE, Candidate, Phrases, Query, match_phrases, matches
from .situation import Situation
from .sound import Sound, unit
from .study import Knowledge, study
from .templates import Template, Templates
from .words.decoding import decode
from .words.finding import Work

_SUSPECT_LEAD = 0.12
_SUSPECT_CHANCE = 0.6
_DISPUTE_CHANCE = 0.02
_WITNESSES = 2
_CONTINUES = 0.5
_NEXT_WORD_ROWS = 4
_RECENT_LESSONS = 100


class Recogniser:
    """Matches against stored examples, so learning and forgetting are immediate."""

    def __init__(self, model: SpeechModel) -> None:
        self.model = model
        self.examples: dict[str, Example] = {}
        """Oldest first."""
        self.knowledge = Knowledge()
        self._templates = Templates()
        self._studying: Work[Knowledge] | None = None
        self._stale = False

    def learn(self, example: Example) -> None:
        """Add an example, or replace the one with its id."""
        self.forget(example.id)
        if example.sound.surroundings:
            example = replace(example, sound=replace(example.sound, surroundings=None))
        self.examples[example.id] = example
        self._templates.add(example)
        if example.trust is Trust.TAUGHT:
            self._stale = True

    def forget(self, example_id: str) -> None:
        """Remove an example, if it is there, and all that was worked out from it."""
        if (example := self.examples.pop(example_id, None)) is None:
            return
        self._templates.remove(example_id)
        if example.trust is Trust.TAUGHT:
            self._studying, self._stale = None, True
            if example_id in self.knowledge.sources:
                self.knowledge = Knowledge()

    def study(self) -> bool:
        """Spend a few milliseconds finding words; tell whether more remains.

        Taught phrases work without it. Call it between commands until it is False.
        """
        if self._studying is None and self._stale:
            self._studying, self._stale = (
                study(list(self.examples.values()), self.knowledge),
                False,
            )
        if self._studying is not None:
            try:
                next(self._studying)
            except StopIteration as finished:
                self.knowledge, self._studying = finished.value, None
        return self._studying is not None or self._stale

    def finish_studying(self) -> None:
        """Study to the end, where no command can be waiting."""
        while self.study():
            pass

    def alike(self, sound: Sound, other: Sound) -> bool:
        """Tell whether two sounds are tries at the same words."""
        example = Example("", Frame(), other)
        templates = [
            Template(example, other.rows[start:]) for start in {0, other.fluent_start}
        ]
        return any(
            match.distance < ALIKE for match in matches(Query.of(sound), templates)
        )

    def is_suspect(self, example: Example) -> bool:
        """Tell whether an example is more like two lessons of another command."""
        others = match_phrases(Query.of(example.sound), self._templates, example.id)
        candidates = others.candidates
        if not candidates or candidates[0].frame == example.frame:
            return False
        own = min(
            (c.matches[0].distance for c in candidates if c.frame == example.frame),
            default=1,
        )
        is_nearer = candidates[0].matches[0].distance < own - _SUSPECT_LEAD
        return is_nearer and self._claims(others, candidates[0], _SUSPECT_CHANCE)

    def _claims(self, phrases: Phrases, candidate: Candidate, least: float) -> bool:
        """Nearness is not enough: "... on" is near "... off", and neither is wrong."""
        taught = candidate.nearest(Trust.TAUGHT)
        if len(taught) < _WITNESSES or taught[1] >= ALIKE + 0.1:
            return False
        evidence = Evidence(phrases, [], self.knowledge.spread, None)
        return chance(Source.PHRASE, phrase_measures(evidence, candidate)) >= least

    def suspects(self) -> set[str]:
        """Return the ids of the examples that look wrongly labelled."""
        return {
            example.id
            for example in self.examples.values()
            if example.trust is not Trust.AGAINST and self.is_suspect(example)
        }

    def longest_pause_seconds(self) -> float | None:
        """Return this person's longest recent pause; None while too little is known."""
        pauses = []
        for example in reversed(self.examples.values()):
            if example.trust is Trust.TAUGHT:
                pauses.append(example.sound.longest_pause_seconds)
                if len(pauses) == _RECENT_LESSONS:
                    break
        return max(pauses) if len(pauses) >= 5 else None  # noqa: PLR2004

    def is_continued(self, sound: Sound, frame: Frame) -> bool:
        """Tell whether another command begins with this sound and goes on."""
        rows = unit(sound.rows[sound.fluent_start :])
        others = [
            unit(template.rows)
            for template in self._templates.opening_like(rows, frame)
        ]
        return (
            bool(others)
            and prefix_distances(rows, others, _NEXT_WORD_ROWS).min() < _CONTINUES
        )

    def evidence(
        self, sound: Sound, situation: Situation, without: str | None = None
    ) -> Evidence:
        """Gather what the lessons say."""
        query = Query.of(sound)
        phrases = match_phrases(query, self._templates, without)
        # It costs a second search, so only when a rival's lessons claim the sound too.
        rivals = phrases.candidates[1:3]
        is_disputed = any(self._claims(phrases, one, _DISPUTE_CHANCE) for one in rivals)
        if is_disputed and self.is_suspect(
            phrases.candidates[0].matches[0].template.example
        ):
            phrases = phrases.doubting_nearest()
        sentences = []
        if lexicon := self.knowledge.lexicon:
            fluent = slice(sound.fluent_start, None)
            sentences = decode(unit(sound.rows[fluent]), lexicon, situation.is_possible)
        return Evidence(phrases, sentences, self.knowledge.spread, lexicon)

    def recognise(
        self, sound: Sound, situation: Situation, encoding: Encoding | None = None
    ) -> Decision:
        """Decide what a sound means. Named commands need its encoding."""
        return decide(self.evidence(sound, situation), situation, encoding)
