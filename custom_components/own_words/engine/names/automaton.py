"""The sentences that one house understands, walked a byte at a time."""

import logging
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from hassil.expression import TextChunk
from hassil.parser import ParseError

from .grammar import (
    TRIGGER,
    Grammar,
    HouseList,
    Node,
    Setting,
    Slot,
    Template,
)
from .house import House, Place
from .lexicon import Filler, Lexicon, mentions, places

_LOGGER = logging.getLogger(__name__)

type _Literals = dict[bytes, list[Node]]
"""For each unsaid remainder of a word, the nodes that follow it."""
type _Lookups = dict[tuple[Lexicon, bytes], list[Node]]
"""The same for each list that has been entered, with what was said of it."""
type _Steps = tuple[tuple[str | None, Filler], ...]


@dataclass(frozen=True, slots=True)
class Parse:
    """One way in which some words fit a template."""

    template: Template
    slots: dict[str, Filler]
    text: str


class State:
    """All the places in the grammar that a prefix can have reached."""

    __slots__ = ("_automaton", "_literals", "_lookups", "_next", "finished")

    def __init__(
        self,
        automaton: Automaton,
        literals: _Literals,
        lookups: _Lookups,
        reached: Iterable[Node],
    ) -> None:
        self._automaton, self._literals, self._lookups = automaton, literals, lookups
        self._next: dict[int, State | None] = {}
        self.finished: list[Template] = []
        """The templates for which the prefix is a whole sentence."""
        grouped: defaultdict[bytes | Lexicon | HouseList, list[Node]]
        grouped = defaultdict(list)
        for node in dict.fromkeys(reached):
            for way in node.exits:
                if way[0] is None:
                    self.finished.append(way[1])
                else:
                    grouped[way[0]].append(way[1])
        for label, nodes in grouped.items():
            if isinstance(label, bytes):
                literals[label] = literals.get(label, []) + nodes
            else:
                key = automaton.lexicon(label), b""
                lookups[key] = lookups.get(key, []) + nodes

    def after(self, spelling: bytes) -> State | None:
        """Return the state after some more folded text, or None if it is illegal."""
        state = self
        for byte in spelling:
            if byte not in state._next:
                state._next[byte] = state._step(byte)
            if (following := state._next[byte]) is None:
                return None
            state = following
        return state

    def next_bytes(self) -> set[int]:
        """Return the bytes that may come next."""
        found = {rest[0] for rest in self._literals}
        for lexicon, said in self._lookups:
            found.update(lexicon.next_bytes(said))
        return found

    def fresh(self) -> State:
        """Return a copy that remembers no walks, so that memory stays bounded."""
        return State(self._automaton, self._literals, self._lookups, ())

    def _step(self, byte: int) -> State | None:
        literals = {
            rest[1:]: nodes for rest, nodes in self._literals.items() if rest[0] == byte
        }
        reached = list(literals.pop(b"", ()))
        lookups: _Lookups = {}
        for (lexicon, said), nodes in self._lookups.items():
            longer = said + bytes([byte])
            if longer in lexicon.fillers:
                reached += nodes
            if lexicon.continues(longer):
                lookups[lexicon, longer] = nodes
        if not (literals or lookups or reached):
            return None
        return State(self._automaton, literals, lookups, reached)


class Automaton:
    """A grammar with one house's names in it."""

    def __init__(self, grammar: Grammar, house: House) -> None:
        self.grammar = grammar
        language = grammar.language
        self._domains = {entity.domain for entity in house.entities}
        self._mentions = [
            (entity.domain, list(mentions(entity, language)))
            for entity in house.entities
        ]
        areas = _with_unlisted(house.areas, (each.area for each in house.entities))
        floors = _with_unlisted(house.floors, (each.floor for each in house.entities))
        self._lexicons = {
            HouseList("area"): places(areas, language),
            HouseList("floor"): places(floors, language),
        }
        triggers = _triggers(grammar, house.sentences)
        templates = [*filter(self._suits, grammar.templates), *triggers]
        for template in templates:
            self.lexicon(HouseList("name", template.name_domains))
        firsts = [template.first for template in templates]
        openings = {courtesy.spelling: firsts for courtesy in grammar.courtesies}
        self._start = State(self, openings, {}, firsts)

    def start(self) -> State:
        """Return the state before anything is said."""
        return self._start.fresh()

    def lexicon(self, source: Lexicon | HouseList) -> Lexicon:
        """Return the entries of a list."""
        if isinstance(source, Lexicon):
            return source
        if source not in self._lexicons:
            self._lexicons[source] = Lexicon(
                entry
                for domain, entries in self._mentions
                if source.domains is None or domain in source.domains
                for entry in entries
            )
        return self._lexicons[source]

    def parses(self, spelling: bytes, finished: Iterable[Template]) -> Iterator[Parse]:
        """Recover the slots and the written form of a whole sentence."""
        bodies = [spelling] + [
            spelling.removeprefix(courtesy.spelling)
            for courtesy in self.grammar.courtesies
            if spelling.startswith(courtesy.spelling)
        ]
        for template in dict.fromkeys(finished):
            for body in bodies:
                for steps in self._walk(template.first, body, {}):
                    text = "".join(filler.written for _, filler in steps)
                    slots = {slot: filler for slot, filler in steps if slot}
                    yield Parse(template, slots, " ".join(text.split()))

    def _walk(
        self, node: Node, left: bytes, known: dict[tuple[Node, int], list[_Steps]]
    ) -> list[_Steps]:
        if node.item is None:
            return [] if left else [()]
        if (node, len(left)) not in known:
            # Wordings that fill the slots alike are one: keep the first of them.
            ways: dict[_Steps, _Steps] = {}
            for length, step in self._matches(node, left):
                for branch in node.branches:
                    for rest in self._walk(branch, left[length:], known):
                        steps = step + rest
                        ways.setdefault(tuple(s for s in steps if s[0]), steps)
            known[node, len(left)] = list(ways.values())
        return known[node, len(left)]

    def _matches(self, node: Node, left: bytes) -> Iterator[tuple[int, _Steps]]:
        match node.item:
            case Slot(name=name, source=source):
                fillers = self.lexicon(source).fillers
                for length in range(1, len(left) + 1):
                    for filler in fillers.get(left[:length], ()):
                        yield length, ((name, filler),)
            case Setting(name=name, filler=filler):
                yield 0, ((name, filler),)
            case TextChunk(text=text) if left.startswith(node.spelling):
                yield len(node.spelling), ((None, Filler(text, "")),)
            case _ if left.startswith(node.spelling):
                yield len(node.spelling), ()

    def _suits(self, template: Template) -> bool:
        """Leave out what could only ever fail, such as "pause" with no player."""
        if not all(
            self._lexicons[HouseList(name)].fillers
            for name in template.lists & {"area", "floor"}
        ):
            return False
        if "name" in template.lists:
            return bool(self._domains & (template.name_domains or self._domains))
        domain = self.grammar.intent_domains.get(template.intent, "homeassistant")
        return domain in {"homeassistant", *self._domains} or template.is_question


def _with_unlisted(
    listed: tuple[Place, ...], used: Iterable[str | None]
) -> list[Place]:
    known = {place.name for place in listed}
    more = (name for name in dict.fromkeys(used) if name and name not in known)
    return [*listed, *map(Place, more)]


def _triggers(grammar: Grammar, patterns: Iterable[str]) -> Iterator[Template]:
    for pattern in patterns:
        try:
            template = grammar.own(TRIGGER, pattern)
        except ParseError, AssertionError:  # hassil raises both
            _LOGGER.warning("Cannot read the trigger sentence %r", pattern)
            continue
        if not template.lists:
            yield template
