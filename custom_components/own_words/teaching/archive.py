"""A profile as one zip of WAV files and an index. Every call blocks."""

import codecs
import io
import json
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from typing import IO, Any, override

from homeassistant.util import slugify
from homeassistant.util.json import json_loads

from ..engine.audio import Samples
from ..engine.frame import Frame
from ..home.abilities import ACTIONS
from ..home.frames import (
    ACTION,
    FIELD_PREFIX,
    MEANINGS,
    TARGET,
    TEXT,
    VALUE,
    is_sentence,
)
from .lesson import Lesson
from .store import from_wav, to_wav

FORMAT = 1
MOST_BYTES = 2_000_000_000
"""Packed or unpacked."""
MOST_LESSONS = 30_000
MOST_DEVICES = 2_000
MOST_RECORDING_BYTES = 4_000_000
MOST_INDEX_BYTES = 32_000_000

_INDEX = "own_words.json"
_MOST_DIRECTORY_BYTES = 20_000_000
_LONGEST_FRAME = 4_000
_ID = re.compile(r"[\w-]{1,64}", re.ASCII)
_COLOUR = re.compile(r"\d{1,3},\d{1,3}", re.ASCII)


class ArchiveError(ValueError):
    """An archive cannot be used. The arguments are the cause's key and a detail."""

    def __init__(self, cause: str, detail: str = "") -> None:
        super().__init__(cause, detail)
        self.cause, self.detail = cause, detail


@dataclass(frozen=True, slots=True)
class Device:
    """What an entity or a place was called where the archive was made."""

    name: str
    kind: str
    """An entity's domain, or a place's kind and domain, such as "area:light"."""


def write_archive(
    file: IO[bytes],
    person: str,
    lessons: Sequence[Lesson],
    devices: Mapping[str, Device],
    samples_of: Callable[[str], Samples],
) -> int:
    """Write an archive, and return how many recordings could not be read."""
    records = []
    with zipfile.ZipFile(file, "w") as archive:
        for lesson in lessons:
            try:
                samples = samples_of(lesson.id)
            except ValueError:
                continue
            name = f"recordings/{slugify(lesson.label)[:40]}-{lesson.id}.wav"
            archive.writestr(name, to_wav(samples))
            records.append({"id": lesson.id, "file": name, **lesson.to_record()})
        index = {
            "own_words": FORMAT,
            "person": person,
            "devices": {key: asdict(device) for key, device in devices.items()},
            "lessons": records,
        }
        text = json.dumps(index, indent=1, ensure_ascii=False)
        archive.writestr(_INDEX, text, zipfile.ZIP_DEFLATED)
    return len(lessons) - len(records)


class _Guarded(io.BufferedReader):
    """zipfile reads a whole directory in one go, however long it claims to be."""

    @override
    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > max(_MOST_DIRECTORY_BYTES, MOST_INDEX_BYTES + 1):
            raise ArchiveError("too_many")
        return super().read(size)


class Archive:
    """An archive whose index has been checked. Nothing is ever unpacked to a path."""

    def __init__(self, file: io.RawIOBase) -> None:
        with _naming("not_zip"):
            self._zip = zipfile.ZipFile(_Guarded(file))
        # File managers add a top folder and notes of their own, or use backslashes.
        members = {m.filename.replace("\\", "/"): m for m in self._zip.infolist()}
        indexes = [name for name in members if name.rpartition("/")[2] == _INDEX]
        if len(indexes) != 1:
            raise ArchiveError("several" if indexes else "foreign")
        top = indexes[0].removesuffix(_INDEX)
        data = self._read(members[indexes[0]], MOST_INDEX_BYTES)
        with _naming("bad_index"):
            self.person, self.devices, listed = _parse_index(data)
        self._members: dict[str, zipfile.ZipInfo] = {}
        for lesson, name in listed:
            if top + name not in members:
                raise ArchiveError("missing", name)
            self._members[lesson.id] = members[top + name]
        if sum(member.file_size for member in self._members.values()) > MOST_BYTES:
            raise ArchiveError("too_large")
        self.lessons = list({lesson.id: lesson for lesson, _name in listed}.values())

    def samples(self, lesson_id: str) -> Samples:
        """Return a lesson's recording."""
        member = self._members[lesson_id]
        data = self._read(member, MOST_RECORDING_BYTES)
        with _naming("bad_recording", member.filename):
            samples = from_wav(data)
        if not samples.size:
            raise ArchiveError("bad_recording", member.filename)
        return samples

    def _read(self, member: zipfile.ZipInfo, most: int) -> bytes:
        if member.flag_bits & 1:
            raise ArchiveError("password")
        # The other methods unpack without a bound.
        if member.compress_type not in {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED}:
            raise ArchiveError("compression")
        if member.file_size > most:
            raise ArchiveError("member_too_large", member.filename)
        with _naming("damaged", member.filename), self._zip.open(member) as reader:
            return reader.read(member.file_size + 1)


@contextmanager
def _naming(cause: str, detail: str = "") -> Iterator[None]:
    """Give a cause to whatever a reader raises for bad bytes."""
    try:
        yield
    except ArchiveError:
        raise
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        OSError,
        OverflowError,
        RuntimeError,
        ValueError,
    ) as error:
        raise ArchiveError(cause, detail) from error


def _parse_index(
    data: bytes,
) -> tuple[str, dict[str, Device], list[tuple[Lesson, str]]]:
    index: Any = json_loads(data.removeprefix(codecs.BOM_UTF8))
    match index:
        case {"own_words": int(version)} if version > FORMAT:
            raise ArchiveError("newer")
        case {
            "own_words": 1,
            "person": str(person),
            "devices": dict(devices),
            "lessons": list(records),
        }:
            if len(records) > MOST_LESSONS or len(devices) > MOST_DEVICES:
                raise ArchiveError("too_many")
            named = {key: _parse_device(one) for key, one in devices.items()}
            return person, named, [_parse_lesson(record) for record in records]
    raise ValueError("not an index")


def _parse_device(record: object) -> Device:
    match record:
        case {"name": str(name), "kind": str(kind)}:
            return Device(name, kind)
    raise ValueError("not a device")


def _parse_lesson(record: Any) -> tuple[Lesson, str]:  # noqa: ANN401
    match record:
        case {"id": str(lesson_id), "file": str(name)} if _ID.fullmatch(lesson_id):
            lesson = Lesson.from_record(lesson_id, record)
            if _is_sound(lesson.frame) and _is_sound(lesson.shown or lesson.frame):
                return lesson, name
    raise ValueError("not a lesson")


def _is_sound(frame: Frame) -> bool:
    """Return whether a frame can be worded and acted on, or raise ValueError."""
    if sum(len(slot) + len(value) for slot, value in frame.items()) > _LONGEST_FRAME:
        return False
    for slot, value in frame.items():
        if slot.startswith(FIELD_PREFIX):
            json_loads(value)
    if is_sentence(frame):
        return TEXT in frame and (TARGET not in frame or "name" in frame)
    if frame[ACTION] == "color" and not _COLOUR.fullmatch(frame.get(VALUE, "")):
        return False
    return frame in MEANINGS.values() or (frame[ACTION] in ACTIONS and TARGET in frame)
