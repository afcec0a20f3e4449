"""From an encoder pass to the named commands that it may hold."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ..audio import SAMPLE_RATE, Floats
from ..encoder import FRAME_SAMPLES, Encoding
from ..situation import Reading
from .automaton import Automaton
from .confidence import Finalist, log_prior, weigh
from .decoder import Decoder, Decoding
from .grammar import load_grammar
from .house import House
from .languages import find_language
from .meaning import SWITCHING, Actions, Either, Interpreter, Meaning
from .search import CAPACITY, Hypothesis, search
from .spelling import fold
from .vocabulary import Vocabulary

SILENCE_FILE = Path(__file__).with_name("silence.npy")
"""A sample of the frames that follow speech in the 30 s that Whisper was trained on.

Without any, the decoder does not believe that the sentence is over.
"""
_SILENCE_NATS = 2.0
"""Extra attention, since each of those frames stands for many."""

_PADDING_SECONDS = 0.5
_FINALISTS = 8


class NamesModel:
    """The decoder and its tokens, which all houses and profiles share."""

    def __init__(self, folder: Path) -> None:
        self.decoder = Decoder(folder / "model.safetensors")
        self.vocabulary = Vocabulary(folder / "tokenizer.json")
        self._silence = self.decoder.memory_of(np.load(SILENCE_FILE).astype(np.float32))

    def start(self, frames: Floats) -> Decoding:
        """Begin to decode an encoder's output."""
        parts = zip(self.decoder.memory_of(frames), self._silence, strict=True)
        memory = [np.ascontiguousarray(np.concatenate(both, axis=2)) for both in parts]
        bias = np.zeros(memory[0].shape[2], np.float32)
        bias[len(frames) :] = _SILENCE_NATS
        return Decoding(self.decoder, memory, bias, CAPACITY)


class NameReader:
    """Reads the commands of one house. Make a new one when the house changes."""

    def __init__(
        self,
        model: NamesModel,
        house: House,
        actions: Actions = SWITCHING,
        either: Either | None = None,
    ) -> None:
        language = find_language(house.language)
        if language is None:
            raise ValueError(f"Names are not available in {house.language!r}")
        grammar = load_grammar(language)
        self._model = model
        self._automaton = Automaton(grammar, house)
        self._interpreter = Interpreter(house, actions, either)
        self._prompt = model.vocabulary.prompt(language.whisper)

    def read(
        self, encoding: Encoding, satellite_area: str | None = None
    ) -> Sequence[Reading]:
        """Return the likely meanings, best first."""
        weighed = weigh(self.finalists(encoding.final(), satellite_area))
        return [Reading(each.frame, each.text, chance) for each, chance in weighed]

    def understand(self, text: str, satellite_area: str | None = None) -> list[Meaning]:
        """Return what a written sentence means: nothing if it is not in the grammar."""
        spelling = fold(text)
        state = self._automaton.start().after(spelling)
        parses = self._automaton.parses(spelling, state.finished if state else ())
        meanings = self._interpreter.meanings(parses, satellite_area)
        return [each for each in meanings if each.is_possible]

    def finalists(self, frames: Floats, satellite_area: str | None) -> list[Finalist]:
        """Return the best whole sentences."""
        known: dict[bytes, list[Meaning]] = {}

        def meanings(sentence: Hypothesis) -> list[Meaning]:
            if sentence.spelling not in known:
                finished = sentence.state.finished
                parses = self._automaton.parses(sentence.spelling, finished)
                found = self._interpreter.meanings(parses, satellite_area)
                known[sentence.spelling] = found
            return known[sentence.spelling]

        seconds = max(len(frames) * FRAME_SAMPLES / SAMPLE_RATE - _PADDING_SECONDS, 0.2)
        decoding = self._model.start(frames)
        ended = search(
            decoding,
            self._model.vocabulary,
            self._prompt,
            Hypothesis.start(self._automaton.start(), seconds),
            lambda sentence: log_prior(meanings(sentence)),
        )
        return [Finalist(each, meanings(each)) for each in ended[:_FINALISTS]]
