"""What a whole sentence means in this house."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

from ..frame import Frame
from .automaton import Parse
from .grammar import NO, TRIGGER, YES
from .house import Entity, House
from .lexicon import Mention

SENTENCE = "sentence"

type Actions = Mapping[tuple[str, ...], str]
"""For an intent, a domain and perhaps a number's slot, the plain frame's action."""

type Either = Callable[[Iterable[str]], str]
"""Makes one target of entities that share a name, for the caller to choose between."""

SWITCHING: Actions = {
    (intent, domain): action
    for intent, action in (("HassTurnOn", "on"), ("HassTurnOff", "off"))
    for domain in ("light", "switch", "fan", "media_player", "input_boolean", "climate")
}

_SELECTORS = frozenset({"name", "area", "floor", "domain", "device_class"})
_SMALL_TALK = "HassRespond"
_DIFFER_BY_ANSWER = frozenset({_SMALL_TALK, "HassGetState"})
_SENT_TO_AREA = frozenset({"HassVacuumCleanArea"})

_ELSEWHERE = 0.7
"""The share for a shortened name from another room: enough to ask, not to act."""
_IMPOSSIBLE = 0.02
"""The share for what the house lacks: a last guess, too weak to ask about."""

_SMALL_TALK_NATS = -3.0
"""Whisper hears "hello" in any unclear word, far more often than people say it."""

type _Slots = dict[str, object]


class _Rank(IntEnum):
    """Which parse wins when the same words have several."""

    TRIGGER = 0
    NAME = 1
    NAME_WITH_AREA = 2
    NO_NAME = 3
    SHORTENED_NAME = 4
    IMPOSSIBLE = 5


@dataclass(frozen=True, slots=True)
class Meaning:
    """An intent with its slots."""

    key: Hashable
    """Equal for all wordings of one meaning."""
    frame: Frame
    text: str
    share: float = 1.0
    """The chance that this was meant, given that these words were said."""
    log_prior: float = 0.0
    """How much likelier than most sentences it is to be said at all, in nats."""

    @property
    def is_possible(self) -> bool:
        """Tell whether the house has what the sentence speaks of."""
        return self.key is not None


@dataclass(frozen=True, slots=True)
class _Candidate:
    rank: _Rank
    meaning: Meaning
    is_here: bool = False


class Interpreter:
    """Checks parses against what the house holds."""

    def __init__(self, house: House, actions: Actions, either: Either | None) -> None:
        self._actions, self._either = actions, either
        self._members: defaultdict[tuple[object, ...], list[Entity]] = defaultdict(list)
        for entity in house.entities:
            self._members[entity.domain, "area", entity.area].append(entity)
            self._members[entity.domain, "floor", entity.floor].append(entity)
            self._members[entity.domain, "house", None].append(entity)

    def meanings(
        self, parses: Iterable[Parse], satellite_area: str | None
    ) -> list[Meaning]:
        """Share one sentence out among its meanings."""
        found = [self._read(parse, satellite_area) for parse in parses]
        best = min((each.rank for each in found), default=None)
        found = [each for each in found if each.rank == best]
        found = [each for each in found if each.is_here] or found
        # Where only the intent is in doubt, Home Assistant takes the first parse.
        distinct: dict[Frame, Meaning] = {}
        for each in found:
            distinct.setdefault(each.meaning.frame, each.meaning)
        if joint := self._joint(list(distinct.values())):
            return [joint]
        return [
            replace(each, share=each.share / len(distinct))
            for each in distinct.values()
        ]

    def _joint(self, meanings: list[Meaning]) -> Meaning | None:
        """Return one meaning for several that differ in their entity alone."""
        targets = [each.frame["target"] for each in meanings if "target" in each.frame]
        if not (self._either and len(targets) == len(meanings) > 1):
            return None
        target = self._either(targets)
        frame, *others = {Frame(each.frame, target=target) for each in meanings}
        key = frozenset(each.key for each in meanings)
        return None if others else Meaning(key, frame, meanings[0].text)

    def _read(self, parse: Parse, satellite_area: str | None) -> _Candidate:
        template = parse.template
        slots: _Slots = {
            **{name: str(value) for name, value in template.data.slots.items()},
            **{name: filler.value for name, filler in parse.slots.items()},
        }
        if template.intent in {YES, NO}:
            frame = Frame(action=template.intent)
            return _Candidate(_Rank.NO_NAME, Meaning(frame, frame, parse.text))
        if template.intent == TRIGGER:
            meaning = Meaning(template, _sentence(parse), parse.text)
            return _Candidate(_Rank.TRIGGER, meaning)
        if isinstance(mention := slots.get("name"), Mention):
            return self._named(parse, slots, mention, satellite_area)
        if "area" in template.data.requires_context:
            if satellite_area is None:
                return _impossible(parse)
            slots.setdefault("area", satellite_area)
        return self._unnamed(parse, slots)

    def _named(
        self, parse: Parse, slots: _Slots, mention: Mention, satellite_area: str | None
    ) -> _Candidate:
        entity = mention.entity
        if parse.template.intent in _SENT_TO_AREA:
            slots["destination"] = slots.pop("area", satellite_area)
        if (
            slots.get("area", entity.area) != entity.area
            or slots.get("floor", entity.floor) != entity.floor
        ):
            return _impossible(parse)
        meaning = self._meaning(parse, slots, entity)
        is_here = satellite_area is not None and entity.area == satellite_area
        if not mention.drops_area:
            rank = _Rank.NAME_WITH_AREA if mention.adds_area else _Rank.NAME
            return _Candidate(rank, meaning, is_here)
        if not is_here and "area" not in slots:
            meaning = replace(meaning, share=_ELSEWHERE)
        return _Candidate(_Rank.SHORTENED_NAME, meaning, is_here)

    def _unnamed(self, parse: Parse, slots: _Slots) -> _Candidate:
        only = None
        if "domain" in slots and not parse.template.is_question:
            kind = next((kind for kind in ("area", "floor") if kind in slots), "house")
            members = [
                entity
                for domain in parse.template.slot_domains or [slots["domain"]]
                for entity in self._members.get((domain, kind, slots.get(kind)), ())
                if slots.get("device_class", entity.device_class) == entity.device_class
            ]
            if not members:
                return _impossible(parse)
            only = members[0] if len(members) == 1 else None
        return _Candidate(_Rank.NO_NAME, self._meaning(parse, slots, only))

    def _meaning(self, parse: Parse, slots: _Slots, entity: Entity | None) -> Meaning:
        intent = parse.template.intent
        frame = _sentence(parse)
        if entity is not None:
            slots = {name: slots[name] for name in slots.keys() - _SELECTORS}
            if action := self._actions.get((intent, entity.domain)):
                frame = Frame(action=action, target=entity.id)
            elif action := self._actions.get((intent, entity.domain, *slots)):
                (number,) = slots.values()
                value = f"{float(str(number)):.12g}"
                frame = Frame(action=action, target=entity.id, value=value)
            elif "name" in parse.slots:
                frame = Frame(frame, target=entity.id, name=parse.slots["name"].written)
        answer = parse.template.data.response if intent in _DIFFER_BY_ANSWER else None
        key = intent, entity and entity.id, frozenset(slots.items()), answer
        log_prior = _SMALL_TALK_NATS if intent == _SMALL_TALK else 0
        return Meaning(key, frame, parse.text, log_prior=log_prior)


def _sentence(parse: Parse) -> Frame:
    return Frame(action=SENTENCE, text=parse.text)


def _impossible(parse: Parse) -> _Candidate:
    meaning = Meaning(None, _sentence(parse), parse.text, _IMPOSSIBLE)
    return _Candidate(_Rank.IMPOSSIBLE, meaning)
