"""The recordings that fitting starts from. The benchmark reports on none of them."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from custom_components.own_words.engine.audio import SAMPLE_RATE, Floats, to_floats
from scripts.devtools.clips import manifest, read_wave
from scripts.devtools.simulation import trimmed

FIT_SPEAKERS = tuple(f"s{number:02}" for number in range(1, 8))
FIT_WORD_COUNT = 20
PACKAGES = "asterisk-core-sounds-{en,es,fr,it,ru}-g722 ktuberling-data"
_PROMPTS = Path("/usr/share/asterisk/sounds")
_TOY_WORDS = Path("/usr/share/ktuberling/sounds")
_NOT_SPEECH = (
    "beep",
    "tone",
    "silence",
    "monkeys",
    "confbridge-join",
    "confbridge-leave",
)


@dataclass(frozen=True, slots=True)
class Take:
    """One voice saying one word or short phrase."""

    voice: str
    word: str
    number: int
    wave: Floats
    """Trimmed."""
    recording: Floats | None = None
    """Untouched, where the surroundings are real too."""


def arabic_takes(speech: Path) -> list[Take]:
    """Return six takes each of the first words, by the first speakers."""
    folder = speech / "arabic_commands"
    rows = manifest(folder)
    words = sorted({row["label"] for row in rows})[:FIT_WORD_COUNT]
    return [
        Take(row["speaker"], row["label"], int(row["take"]), trimmed(wave), wave)
        for row in sorted(rows, key=lambda row: row["take"])
        if row["speaker"] in FIT_SPEAKERS and row["label"] in words
        for wave in [read_wave(folder / row["path"])]
    ]


def prompt_takes() -> Iterator[Take]:
    """Yield Asterisk's telephone prompts: five languages, words and long sentences."""
    for path in sorted(_PROMPTS.glob("??_*/**/*.g722")):
        if path.stat().st_size and not any(part in str(path) for part in _NOT_SPEECH):
            with av.open(path, format="g722") as file:
                parts = [frame.to_ndarray()[0] for frame in file.decode(audio=0)]
            name = path.relative_to(_PROMPTS)
            wave = to_floats(np.concatenate(parts, dtype=np.int16))
            yield Take(name.parts[0], str(name), 1, trimmed(wave))


def toy_takes() -> Iterator[Take]:
    """Yield KTuberling's spoken words: a volunteer each for some twenty languages."""
    for path in sorted(_TOY_WORDS.glob("*/*")):
        if "@" not in path.parent.name and path.suffix in {".ogg", ".wav"}:
            wave = read_wave(path)
            if len(wave) > SAMPLE_RATE // 4:
                yield Take(
                    path.parent.name,
                    str(path.relative_to(_TOY_WORDS)),
                    1,
                    trimmed(wave),
                )
