"""What simulated people say, for fitting the gate. The projection sees none of it."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

import numpy as np

from custom_components.own_words.engine.audio import SAMPLE_RATE, to_floats
from custom_components.own_words.engine.frame import Frame
from scripts.devtools.simulation import trimmed
from scripts.devtools.voices import piper

from .material import Plan
from .scenes import Setting
from .sources import FIT_SPEAKERS, Take

_VOICES = ("en_US-ljspeech-medium", "en_US-john-medium")
_VERBS = ("move", "put", "take", "send")
_THINGS = ("cup", "pen", "book", "key")
_LINKS = ("to", "from", "near", "past")
_ASIDES = "my big old new far low top flat dark wet tall warm our thin dry hot".split()  # noqa: SIM905
_PLACES = (
    "door",
    "floor",
    "bed",
    "shed",
    "hall",
    "wall",
    "sink",
    "desk",
    "chair",
    "stair",
)
_ENDINGS = ("today", "first", "slowly", "there")
_SENTENCES_PER_VOICE = 160
_VARIANTS = 5
_TELEVISION_TAKES = 3


@dataclass(frozen=True, slots=True)
class Command:
    """Something that one simulated person says."""

    course: str
    """Commands of one course may be taught and tested together."""
    frame: Frame
    plan: Plan


def _synthesised(
    takes: list[Take], voice: str, text: str, rng: np.random.Generator
) -> int:
    wave = trimmed(to_floats(piper(text, voice, rng.uniform(0.75, 1.1))))
    takes.append(Take(voice, text, 1, wave))
    return len(takes) - 1


def _sentences(takes: list[Take], rng: np.random.Generator) -> Iterator[Command]:
    parts = (_VERBS, _THINGS, _LINKS, _ASIDES, _PLACES, _ENDINGS)
    for voice in _VOICES:
        for _ in range(_SENTENCES_PER_VOICE):
            words = [str(rng.choice(part)) for part in parts]
            index = _synthesised(takes, voice, " ".join(words), rng)
            frame = Frame(verb=words[0], thing=words[1], place=words[4])
            for setting in (Setting.CLEAN, Setting.ROOM):
                yield Command(
                    f"sentences {voice} {setting}", frame, ((index,), setting)
                )
        for position in (1, 2, 3, 4, 4):
            words = [str(rng.choice(part)) for part in parts][:5]
            course = f"variants {voice} {' '.join(words)}"
            for word in rng.permutation(parts[position])[:_VARIANTS].tolist():
                words[position] = word
                for setting in (Setting.CLEAN, Setting.CLEAN, Setting.ROOM):
                    index = _synthesised(takes, voice, " ".join(words), rng)
                    yield Command(course, Frame(word=word), ((index,), setting))


def _words(takes: list[Take], rng: np.random.Generator) -> Iterator[Command]:
    for speaker in FIT_SPEAKERS:
        own = [index for index, take in enumerate(takes) if take.voice == speaker]
        for setting, index in product(
            (Setting.AS_RECORDED, Setting.ROOM, Setting.IMPAIRED), own
        ):
            yield Command(
                f"words {speaker}", Frame(word=takes[index].word), ((index,), setting)
            )
        for count in rng.choice([2, 2, 3], 40):
            said = tuple(rng.permutation(own)[:count].tolist())
            yield Command(
                f"babble {speaker}", Frame(words=str(count)), (said, Setting.CLEAN)
            )
    others = [
        index for index, take in enumerate(takes) if take.voice not in FIT_SPEAKERS
    ]
    for index in rng.permutation(others)[:300].tolist():
        if len(takes[index].wave) < 4 * SAMPLE_RATE:
            yield Command("talk others", Frame(words="0"), ((index,), Setting.CLEAN))


def _splices(takes: list[Take], rng: np.random.Generator) -> Iterator[Command]:
    found = {
        (take.voice, take.word, take.number): index for index, take in enumerate(takes)
    }
    vocabulary = sorted({take.word for take in takes if take.voice in FIT_SPEAKERS})
    for speaker in FIT_SPEAKERS:
        words = rng.permutation(vocabulary).tolist()
        for action, target, number in product(words[:3], words[3:9], (1, 3, 5)):
            said = tuple(
                found[speaker, word, number + int(rng.integers(2))]
                for word in (target, action)
            )
            setting = Setting.IMPAIRED if speaker in FIT_SPEAKERS[5:] else Setting.CLEAN
            frame = Frame(action=action, target=target)
            yield Command(f"pairs {speaker}", frame, (said, setting))
        for position in (0, 1, 3):
            words = rng.permutation(vocabulary).tolist()
            for word, number in product(words[3 : 3 + _VARIANTS], (1, 3, 5)):
                # Half a word stands in for one as short as "on".
                wave = takes[found[speaker, word, number]].wave[: SAMPLE_RATE * 3 // 10]
                takes.append(Take("", f"start of {word}", number, wave))
                indices = [
                    found[speaker, w, number + int(rng.integers(2))] for w in words[:3]
                ]
                indices.insert(position, len(takes) - 1)
                plan = (tuple(indices), Setting.CLEAN)
                yield Command(f"variants {speaker} {position}", Frame(word=word), plan)


def _under_television(takes: list[Take]) -> Iterator[Command]:
    for index, take in enumerate(takes):
        if take.voice in FIT_SPEAKERS and take.number <= _TELEVISION_TAKES:
            plan = ((index,), Setting.TELEVISION)
            yield Command(f"words {take.voice}", Frame(word=take.word), plan)


def commands(takes: list[Take], rng: np.random.Generator) -> list[Command]:
    """Plan the commands, adding to `takes` the new ones that they need."""
    return [
        *_words(takes, rng),
        *_splices(takes, rng),
        *_sentences(takes, rng),
        *_under_television(takes),
    ]
