"""Reads and checks a replay script."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import probatio
import soundfile

from custom_components.own_words.engine.audio import Samples, to_samples
from custom_components.own_words.engine.endpointer import Patience
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.names.house import Entity, House
from custom_components.own_words.engine.names.languages import find_language

from .clips import read_wave

_MOST_BYTES = 64 * 2**20
_LONGEST_SECONDS = Patience().wait_seconds + Patience().speech_seconds + 1


class ScriptError(Exception):
    """Says what is wrong, and on which line."""


@dataclass(frozen=True, slots=True)
class Recording:
    """An audio file that a line names."""

    path: Path
    line: int

    def __str__(self) -> str:
        return f"line {self.line}: {self.path}"

    def read(self) -> Samples:
        """Decode as much as the end-pointer could listen to."""
        try:
            return to_samples(read_wave(self.path, _LONGEST_SECONDS))
        except soundfile.LibsndfileError as error:
            raise ScriptError(
                f"{self} is not WAV or FLAC audio: {error.error_string}"
            ) from error


@dataclass(frozen=True, slots=True)
class Reset:
    """An empty profile and no home."""


@dataclass(frozen=True, slots=True)
class Teach:
    """One lesson."""

    recording: Recording
    frame: Frame


@dataclass(frozen=True, slots=True)
class Home:
    """The house whose names are known from here on."""

    house: House
    satellite_area: str | None


@dataclass(frozen=True, slots=True)
class Hear:
    """One utterance to recognise."""

    recording: Recording


type Step = Reset | Teach | Home | Hear

_OPTIONAL_TEXT = probatio.Any(str, None)
_ENTITY = probatio.Schema(
    {
        probatio.Required("entity_id"): probatio.All(str, probatio.Match(r"\w+\.\w")),
        probatio.Required("name"): str,
        probatio.Optional("aliases"): [str],
        probatio.Optional("area"): _OPTIONAL_TEXT,
        probatio.Optional("floor"): _OPTIONAL_TEXT,
        probatio.Optional("device_class"): _OPTIONAL_TEXT,
    },
    extra=probatio.ALLOW_EXTRA,
)
_HOME = {
    probatio.Required("language"): str,
    probatio.Optional("satellite_area"): _OPTIONAL_TEXT,
    probatio.Required("entities"): [_ENTITY],
}
_LINES: dict[str, dict[Any, Any]] = {
    "reset": {"reset": True},
    "teach": {
        "teach": str,
        probatio.Required("frame"): probatio.All({str: str}, probatio.Length(min=1)),
    },
    "home": {"home": _HOME},
    "hear": {"hear": str},
}


def _home(fields: dict[str, Any]) -> Home:
    if find_language(fields["language"]) is None:
        raise ValueError(
            f"there are no named commands in the language {fields['language']!r}"
        )
    entities = tuple(
        Entity(
            entity["entity_id"],
            entity["entity_id"].partition(".")[0],
            (entity["name"], *entity.get("aliases", ())),
            entity.get("area"),
            entity.get("floor"),
            entity.get("device_class"),
        )
        for entity in fields["entities"]
    )
    return Home(House(fields["language"], entities), fields.get("satellite_area"))


def _step(text: str, number: int, folder: Path) -> Step:
    fields = json.loads(text)
    kinds = (
        [kind for kind in _LINES if kind in fields] if isinstance(fields, dict) else []
    )
    if len(kinds) != 1:
        raise ValueError(f"expected an object with exactly one of {', '.join(_LINES)}")
    (kind,) = kinds
    probatio.Schema(_LINES[kind], extra=probatio.ALLOW_EXTRA)(fields)
    if kind == "reset":
        return Reset()
    if kind == "home":
        return _home(fields["home"])
    recording = Recording(folder / fields[kind], number)
    if not recording.path.is_file():
        raise ValueError(f"there is no file {recording.path}")
    return (
        Teach(recording, Frame(fields["frame"])) if kind == "teach" else Hear(recording)
    )


def read_script(path: Path) -> list[Step]:
    """Return every step, so that a slip on the last line shows before any runs."""
    try:
        if path.stat().st_size > _MOST_BYTES:
            raise ScriptError(f"a script may have at most {_MOST_BYTES // 2**20} MiB")
        lines = path.read_text("utf-8-sig").split("\n")
    except OSError as error:
        raise ScriptError(error.strerror) from error
    except UnicodeDecodeError as error:
        raise ScriptError(f"save it as UTF-8 (byte {error.start} is not)") from error
    steps = []
    for number, text in enumerate(lines, 1):
        try:
            steps += [_step(text, number, path.parent)] if text.strip() else []
        except json.JSONDecodeError as error:
            cause = f"{error.msg} at column {error.colno}"
            raise ScriptError(
                f"line {number}: expected one JSON object: {cause}"
            ) from error
        except (ValueError, OSError, RecursionError, probatio.Invalid) as error:
            raise ScriptError(f"line {number}: {error}") from error
    return steps
