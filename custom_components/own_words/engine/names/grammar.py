"""A language's sentence templates as a graph that grows only where it is walked."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

from hassil import expression as syntax
from hassil.intents import (
    IntentData,
    Intents,
    RangeSlotList,
    TextSlotList,
    WildcardSlotList,
)
from hassil.parse_expression import parse_sentence
from home_assistant_intents import get_intent_info, get_intents

from .languages import Language
from .lexicon import Filler, Lexicon, numbers
from .spelling import fold

YES = "yes"
NO = "no"
TRIGGER = "trigger"
HOUSE_LISTS = frozenset({"name", "area", "floor"})


@dataclass(frozen=True, slots=True)
class HouseList:
    """The names, areas or floors of whichever house is listening."""

    name: str
    domains: frozenset[str] | None = None


@dataclass(frozen=True, slots=True)
class Slot:
    """A place for one entry of a list."""

    name: str
    source: Lexicon | HouseList


@dataclass(frozen=True, slots=True)
class Setting:
    """A slot's value, chosen by the words that follow."""

    name: str
    filler: Filler


@dataclass(frozen=True, slots=True)
class Courtesy:
    """Words such as "please", which mean nothing."""

    spelling: bytes


@dataclass(eq=False)
class Template:
    """One pattern and its intent."""

    grammar: Grammar
    intent: str
    data: IntentData
    sentence: syntax.Sentence
    lists: frozenset[str] = field(init=False)

    def __post_init__(self) -> None:
        self.lists = frozenset(self.sentence.list_names(self.grammar.rules))

    @property
    def is_question(self) -> bool:
        """Tell whether it only asks, so that it is harmless with nothing to ask of."""
        return "Get" in self.intent

    @cached_property
    def first(self) -> Node:
        """Return where the pattern begins."""
        return Node(self, self.sentence.expression, Node(self, _CLOSING, None))

    @cached_property
    def name_domains(self) -> frozenset[str] | None:
        """Return the kinds of entity that the name slot takes, or None for any."""
        return _as_set(self.data.requires_context.get("domain"))

    @cached_property
    def slot_domains(self) -> frozenset[str] | None:
        """Return the kinds of entity that the words themselves pick out."""
        return _as_set(self.data.slots.get("domain"))


class _Closing:
    """The point after the last word, where a courtesy may follow."""


_CLOSING = _Closing()

type Item = syntax.Expression | Slot | Setting | Courtesy | _Closing | None
type Exit = tuple[bytes | Lexicon | HouseList, Node] | tuple[None, Template]
"""What can be said next and where it leads, or the template that may end here."""


class Node:
    """An item and what follows it. An item of None is the end."""

    __slots__ = ("_branches", "_exits", "item", "rest", "template")

    def __init__(self, template: Template, item: Item, rest: Node | None) -> None:
        self.template, self.item, self.rest = template, item, rest
        self._branches: list[Node] | None = None
        self._exits: list[Exit] | None = None

    @property
    def spelling(self) -> bytes:
        """Return the literal words here, if there are any."""
        if isinstance(self.item, syntax.TextChunk):
            return fold(self.item.text)
        return self.item.spelling if isinstance(self.item, Courtesy) else b""

    @property
    def branches(self) -> list[Node]:
        """Return the nodes that come next."""
        if self._branches is None:
            self._branches = [self._chain(items) for items in self._choices()]
        return self._branches

    @property
    def exits(self) -> list[Exit]:
        """Return everything that can be reached from here in silence."""
        if self._exits is None:
            if self.item is None:
                self._exits = [(None, self.template)]
            elif isinstance(self.item, Slot):
                self._exits = [(self.item.source, self.branches[0])]
            elif spelling := self.spelling:
                self._exits = [(spelling, self.branches[0])]
            elif len(self.branches) == 1:
                self._exits = self.branches[0].exits
            else:
                found = (way for node in self.branches for way in node.exits)
                self._exits = list(dict.fromkeys(found))
        return self._exits

    def _chain(self, items: list[Item]) -> Node:
        node = self.rest or Node(self.template, None, None)
        for item in reversed(items):
            node = Node(self.template, item, node)
        return node

    def _choices(self) -> list[list[Item]]:
        grammar = self.template.grammar
        choices: list[list[Item]] = [[]]
        match self.item:
            case syntax.Alternative(items=options):
                choices = [[option] for option in options]
            case syntax.Permutation() as group if group.items:
                choices = [list(order) for order in group.iterate_permutations()]
            case syntax.Sequence(items=parts):
                choices = [list(parts)]
            case syntax.RuleReference(rule_name=name):
                rule = grammar.rules.get(name)
                choices = [[rule.expression]] if rule else []
            case syntax.ListReference() as reference:
                choices = grammar.choices(reference, self.template)
            case _Closing():
                choices += [[courtesy] for courtesy in grammar.courtesies]
        return choices


class Grammar:
    """Home Assistant's sentences for one language. Houses share it."""

    def __init__(self, language: Language) -> None:
        self.language = language
        self._intents = Intents.from_dict(get_intents(language.intents) or {})
        self._ranges: dict[object, Lexicon] = {}
        self.rules = self._intents.expansion_rules
        self.intent_domains: Mapping[str, str] = {
            name: about["domain"] for name, about in (get_intent_info() or {}).items()
        }
        self.courtesies = [
            Courtesy(spelling)
            for spelling in dict.fromkeys(map(fold, self._intents.skip_words))
            if spelling
        ]
        closed = HOUSE_LISTS | {
            name
            for name, listed in self._intents.slot_lists.items()
            if not isinstance(listed, WildcardSlotList)
        }
        templates = (
            Template(self, intent.name, data, sentence)
            for intent in self._intents.intents.values()
            for data in intent.data
            for sentence in data.sentences
        )
        # Free text would let any speech through, so patterns with it are left out.
        self.templates = [each for each in templates if each.lists <= closed]
        self.templates += [self.own(YES, language.yes), self.own(NO, language.no)]

    def own(self, intent: str, pattern: str) -> Template:
        """Make a template that is not one of Home Assistant's."""
        return Template(self, intent, IntentData([pattern]), parse_sentence(pattern))

    def choices(
        self, reference: syntax.ListReference, template: Template
    ) -> list[list[Item]]:
        """Expand a reference to a list."""
        name, slot = reference.list_name, reference.slot_name
        if name in HOUSE_LISTS:
            domains = template.name_domains if name == "name" else None
            return [[Slot(slot, HouseList(name, domains))]]
        match self._intents.slot_lists.get(name):
            case RangeSlotList() as span:
                return [[Slot(slot, self._numbers(span))]]
            case TextSlotList(values=values):
                return [
                    [Setting(slot, Filler("", str(value.value_out))), value.text_in]
                    for value in values
                ]
        return []

    def _numbers(self, span: RangeSlotList) -> Lexicon:
        key = span.start, span.stop, span.step, span.fraction_type, span.multiplier
        if key not in self._ranges:
            self._ranges[key] = numbers(span, self.language)
        return self._ranges[key]


@lru_cache(maxsize=2)
def load_grammar(language: Language) -> Grammar:
    """Read and parse a language's sentences."""
    return Grammar(language)


def _as_set(domains: str | list[str] | None) -> frozenset[str] | None:
    if domains is None:
        return None
    return frozenset([domains] if isinstance(domains, str) else domains)
