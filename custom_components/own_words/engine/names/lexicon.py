"""The names and numbers that fill a sentence's slots."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache

from hassil.intents import RangeSlotList

from .house import Entity, Place
from .languages import Language
from .spelling import fold, number_words

LONGEST_NAME = 100
"""In characters. Nobody says a longer name, so it is left out."""

_NUMBER = re.compile(r"(?<!\d)\d{1,4}(?:[.,]\d)?(?!\d)")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_WORD = re.compile(r"\w+")
_SPELLED_NUMBERS = range(21)


@dataclass(frozen=True, slots=True)
class Mention:
    """An entity, by one of its names."""

    entity: Entity
    adds_area: bool = False
    """Its area was said as part of the name."""
    drops_area: bool = False
    """The name holds its area, which was left unsaid."""


@dataclass(frozen=True, slots=True)
class Filler:
    """What some words stand for."""

    written: str
    value: Mention | str | float


class Lexicon:
    """Folded spellings, searched by prefix in logarithmic time."""

    def __init__(self, entries: Iterable[tuple[bytes, Filler]]) -> None:
        fillers: defaultdict[bytes, list[Filler]] = defaultdict(list)
        for spelling, filler in entries:
            if spelling:
                fillers[spelling].append(filler)
        self.fillers = dict(fillers)
        self._sorted = sorted(fillers)

    def continues(self, prefix: bytes) -> bool:
        """Tell whether a longer spelling starts with this."""
        index = bisect_left(self._sorted, prefix + b"\0")
        return index < len(self._sorted) and self._sorted[index].startswith(prefix)

    def next_bytes(self, prefix: bytes) -> Iterator[int]:
        """Yield each byte that follows a prefix in some spelling."""
        index = bisect_left(self._sorted, prefix + b"\0")
        while index < len(self._sorted) and self._sorted[index].startswith(prefix):
            yield (byte := self._sorted[index][len(prefix)])
            # UTF-8 never holds the byte 255.
            index = bisect_left(self._sorted, prefix + bytes([byte + 1]), index)


def numbers(span: RangeSlotList, language: Language) -> Lexicon:
    """List a range in digits and in words."""
    return Lexicon(
        (fold(spelling), Filler(str(number), number * (span.multiplier or 1)))
        for number in span.get_numbers()
        for spelling in (str(number), *number_words(number, language.intents))
    )


def places(listed: Iterable[Place], language: Language) -> Lexicon:
    """List areas or floors by their names and aliases."""
    return Lexicon(
        (spelling, Filler(name, place.name))
        for place in listed
        for name in (place.name, *place.aliases)
        for spelling in spellings(name, language)
    )


def mentions(entity: Entity, language: Language) -> Iterator[tuple[bytes, Filler]]:
    """Yield the ways to say each of an entity's names, with and without its area."""
    area = entity.area or ""
    for name in entity.names:
        plain = spellings(name, language)
        for spelling in plain:
            yield spelling, Filler(name, Mention(entity))
        if not fold(area) or not plain:
            continue
        if (rest := _without(name, area)) is not None:
            for spelling in spellings(rest, language):
                yield spelling, Filler(name, Mention(entity, drops_area=True))
        else:
            placed = Filler(name, Mention(entity, adds_area=True))
            for spelling in plain:
                yield fold(area) + spelling, placed
                yield spelling + fold(area), placed


def spellings(name: str, language: Language) -> list[bytes]:
    """Return what Whisper may write on hearing a name, folded."""
    if len(name) > LONGEST_NAME:
        return []
    forms = [name, _BRACKETED.sub(" ", name)]
    forms += [form.replace("&", f" {language.conjunction} ") for form in forms]
    for form in dict.fromkeys(forms):
        forms += [_in_words(form, language), _in_digits(form, language)]
    return [spelling for spelling in dict.fromkeys(map(fold, forms)) if spelling]


def _in_words(name: str, language: Language) -> str:
    def spell(digits: re.Match[str]) -> str:
        number = float(digits[0].replace(",", "."))
        whole = int(number) if number.is_integer() else number
        return next(iter(number_words(whole, language.intents)), digits[0])

    return _NUMBER.sub(spell, name)


def _in_digits(name: str, language: Language) -> str:
    digits = _digits_by_word(language)
    return _WORD.sub(lambda word: digits.get(word[0].casefold(), word[0]), name)


@cache
def _digits_by_word(language: Language) -> dict[str, str]:
    return {
        word: str(number)
        for number in _SPELLED_NUMBERS
        for word in number_words(number, language.intents)[:1]
    }


def _without(name: str, area: str) -> str | None:
    rest, found = re.subn(rf"(?i)(?<!\w){re.escape(area)}(?!\w)", " ", name)
    return rest if found else None
