"""One spelling for everything that sounds the same however it is written."""

import re
import unicodedata
from functools import cache, lru_cache

from hassil.numbers import get_rbnf_engine

NUMBER_MARK = b"#"
"""Starts each run of digits, so that 2.5 and "2 5" never read as 25."""

_ACCENTS = re.compile("[\u0300-\u036f\ufe00-\ufe0f\u20e3]")
_DIGITS = re.compile(r"\d+")
_UNITS = "%°"


@lru_cache(maxsize=4096)
def fold(text: str) -> bytes:
    """Drop case, accents, spaces, punctuation and emoji.

    The result is UTF-8, because Whisper's tokens may end inside a character.
    """
    plain = unicodedata.normalize("NFKD", text).casefold().replace("#", " ")
    plain = unicodedata.normalize("NFC", _ACCENTS.sub("", plain))
    marked = _DIGITS.sub(_mark_number, plain)
    return "".join(filter(_is_kept, marked)).encode()


def _mark_number(digits: re.Match[str]) -> str:
    return "#" + "".join(str(int(digit)) for digit in digits[0])


@cache
def _is_kept(character: str) -> bool:
    return character in f"#{_UNITS}" or unicodedata.category(character)[0] in "LMN"


@lru_cache(maxsize=4096)
def number_words(number: float, language: str) -> tuple[str, ...]:
    """Return the ways to spell a number out, if the language has rules for it."""
    try:
        spelled = get_rbnf_engine(language).format_number(number)
    except ValueError:
        return ()
    return tuple(dict.fromkeys([spelled.text, *spelled.text_by_ruleset.values()]))
