"""The speakers of `arabic_commands` that nothing was fitted on."""

from collections.abc import Iterable

from custom_components.own_words.engine.audio import Floats
from custom_components.own_words.engine.frame import Frame
from scripts.devtools.clips import manifest, read_wave
from scripts.devtools.fit.sources import FIT_SPEAKERS, FIT_WORD_COUNT

from .bench import Bench, Lessons

TEST_TAKES = (4, 5, 6)


class Arabic:
    """Takes by speaker, word and number."""

    def __init__(self, bench: Bench) -> None:
        self._folder = bench.speech / "arabic_commands"
        rows = manifest(self._folder)
        self._paths = {
            (r["speaker"], r["label"], int(r["take"])): r["path"] for r in rows
        }
        self.speakers = sorted({row["speaker"] for row in rows} - set(FIT_SPEAKERS))
        self.words = sorted({row["label"] for row in rows})
        self.unseen_words = self.words[FIT_WORD_COUNT:]

    def take(self, speaker: str, word: str, number: int) -> Floats:
        """Read one recording."""
        return read_wave(self._folder / self._paths[speaker, word, number])

    def said(
        self, speaker: str, words: Iterable[str], numbers: Iterable[int]
    ) -> Lessons:
        """Return some takes with their meanings."""
        return [
            (self.take(speaker, w, n), Frame(word=w)) for n in numbers for w in words
        ]

    def lessons(self, speaker: str, words: Iterable[str], count: int) -> Lessons:
        """Return the first takes."""
        return self.said(speaker, words, range(1, count + 1))
