"""Whisper's tokens, grouped by their folded spelling."""

import json
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ..audio import Floats
from .spelling import NUMBER_MARK, fold

END = 50257
"""Ends a transcript. Every text token has a lower id."""

_FIRST_WIDE_BYTE = 0x80


class Group(NamedTuple):
    """Tokens that differ only in case, accents, spaces or punctuation."""

    spelling: bytes
    starts_with_digit: bool
    """With no space before it, so that after a digit it is the same number."""
    ends_in_digit: bool

    def spell(self, *, in_number: bool) -> bytes:
        """Return what the group adds to a sentence."""
        if in_number and self.starts_with_digit:
            return self.spelling.removeprefix(NUMBER_MARK)
        return self.spelling


class Vocabulary:
    """All the tokens."""

    def __init__(self, tokenizer: Path) -> None:
        described = json.loads(tokenizer.read_bytes())
        self._special = {
            each["content"]: each["id"] for each in described["added_tokens"]
        }
        to_bytes = _byte_alphabet()
        indices: dict[Group, int] = {}
        self.group_of = np.zeros(END, np.intp)
        for written, token in described["model"]["vocab"].items():
            if token < END:
                raw = written.translate(to_bytes).encode("latin-1")
                group = Group(_spell(raw), raw[:1].isdigit(), raw[-1:].isdigit())
                self.group_of[token] = indices.setdefault(group, len(indices))
        self.groups = list(indices)
        self.letters = np.array(
            [_letters(each.spelling) for each in self.groups], np.float32
        )
        self._starting: defaultdict[bytes, list[int]] = defaultdict(list)
        for index, group in enumerate(self.groups):
            # What a digit adds depends on the token before, so they are kept together.
            opening = NUMBER_MARK if group.starts_with_digit else group.spelling[:2]
            self._starting[opening].append(index)
        self._by_group = np.argsort(self.group_of, kind="stable")
        self._bounds = np.cumsum([0, *np.bincount(self.group_of)])

    def prompt(self, language: str) -> list[int]:
        """Return the tokens that ask for a plain transcript in a language."""
        names = "startoftranscript", language, "transcribe", "notimestamps"
        return [self._special[f"<|{name}|>"] for name in names]

    def starting_with(self, openings: Iterable[bytes]) -> list[int]:
        """Return the groups whose first two bytes, or only byte, are among some."""
        return [
            index
            for opening in (b"", *openings)
            for index in self._starting.get(opening, ())
        ]

    def likeliest(self, group: int, logits: Floats) -> int:
        """Return the token of a group that the decoder would write."""
        members = self._by_group[self._bounds[group] : self._bounds[group + 1]]
        return int(members[logits[members].argmax()])


def _letters(spelling: bytes) -> float:
    """Estimate how much speech a spelling takes. A wide character is about a letter."""
    wide = sum(byte >= _FIRST_WIDE_BYTE for byte in spelling)
    return len(spelling) - spelling.count(NUMBER_MARK) - wide / 2


def _spell(raw: bytes) -> bytes:
    try:
        return fold(raw.decode())
    except UnicodeDecodeError:
        # Part of a character, mostly in scripts that folding leaves as they are.
        return raw.strip()


def _byte_alphabet() -> dict[int, int]:
    """Undo the tokenizer's habit of writing unprintable bytes as other characters."""
    printable = {*range(0x21, 0x7F), *range(0xA1, 0xAD), *range(0xAE, 0x100)}
    others = (byte for byte in range(256) if byte not in printable)
    return dict(enumerate(others, 256))
