"""One profile's lessons on disk. Every call blocks.

    format.json            {"format": 1}
    lessons/ID.wav         16 kHz mono 16-bit
    lessons/ID.json        the lesson exists if this does
    lessons/ID.json.part   with no ID.json: the lesson was on its way in or out
    pending/TOKEN/         lessons being imported, or deleted a moment ago
    accepted/TOKEN/        the same, once they are all to become lessons
    damaged/               what could not be read

There is no index, so adding a lesson touches no other.
"""

import io
import json
import logging
import os
import re
import shutil
import uuid
import wave
from collections.abc import Container, Iterable
from pathlib import Path

import numpy as np

from ..engine.audio import SAMPLE_RATE, Samples
from .lesson import Lesson

_LOGGER = logging.getLogger(__name__)

FORMAT = 1
_WAV_LAYOUT = (1, 2, SAMPLE_RATE)
_ID = re.compile(r"[A-Za-z0-9_-]{1,64}")


class NewerStoreError(Exception):
    """The lessons were stored by a later version, and have been left untouched."""


class LessonStore:
    """A kill at any moment leaves each lesson, and each import, whole or absent."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lessons = folder / "lessons"
        self._pending = folder / "pending"
        self._accepted = folder / "accepted"
        self.damaged_folder = folder / "damaged"
        self._has_damage_in_place = False

    def open(self) -> list[Lesson]:
        """Return the lessons, oldest first, and set damaged ones aside."""
        self._check_format()
        for batch in self._accepted.glob("*/"):
            self._move_in(batch)
        self.erase_pending()
        # A name with a dot first is a file manager's own note.
        names = {path.name for path in self._lessons.glob("[!.]*")}
        lessons = []
        for stem in {name.partition(".")[0] for name in names}:
            if f"{stem}.json.part" in names:
                if f"{stem}.json" not in names:
                    self.remove(stem)
                    continue
                self._path(stem, "json.part").unlink()
            if f"{stem}.wav" in names and (lesson := _read(self._path(stem, "json"))):
                lessons.append(lesson)
            elif f"{stem}.wav" in names or f"{stem}.json" in names:
                self.set_aside(stem)
        return sorted(lessons, key=lambda lesson: (lesson.time, lesson.id))

    def has_damage(self) -> bool:
        """Return whether anything is still set aside."""
        return self._has_damage_in_place or any(self.damaged_folder.glob("[!.]*"))

    def add(self, lesson: Lesson, samples: Samples) -> None:
        """Store a new lesson, or raise OSError and leave no trace of it."""
        self._create()
        part = self._path(lesson.id, "json.part")
        try:
            _write(part, _record(lesson))
            _write(self._path(lesson.id, "wav"), to_wav(samples))
            part.replace(self._path(lesson.id, "json"))
            _sync(self._lessons)
        except OSError:
            self.remove(lesson.id)
            raise

    def update(self, lesson: Lesson) -> None:
        """Change what a stored recording means."""
        _replace(self._path(lesson.id, "json"), _record(lesson))

    def remove(self, lesson_id: str) -> None:
        """Delete a lesson and its recording. This works on a full disk."""
        part = self._mark_as_leaving(lesson_id)
        self._path(lesson_id, "wav").unlink(missing_ok=True)
        part.unlink(missing_ok=True)

    def stage(
        self, recorded: Iterable[tuple[Lesson, Samples]], known: Container[str]
    ) -> str:
        """Write the lessons that are not known yet beside the store; return a token."""
        token = self.new_batch()
        batch = self._pending / token
        try:
            for lesson, samples in recorded:
                if not _ID.fullmatch(lesson.id):
                    raise ValueError(f"{lesson.id!r} is not a lesson's id")  # noqa: TRY301
                path = batch / f"{lesson.id}.json"
                if lesson.id not in known and not path.exists():
                    _write(path.with_suffix(".wav"), to_wav(samples))
                    _write(path, _record(lesson))
        except BaseException:
            self.erase_pending(token)
            raise
        return token

    def new_batch(self) -> str:
        """Return the token of an empty batch."""
        self._create()
        self._accepted.mkdir(exist_ok=True)
        token = uuid.uuid4().hex
        (self._pending / token).mkdir(parents=True)
        return token

    def withdraw(self, lesson_id: str, token: str) -> None:
        """Move a lesson out of the store and into a batch."""
        batch, recording = self._pending / token, self._path(lesson_id, "wav")
        part = self._mark_as_leaving(lesson_id)
        if recording.exists():
            recording.rename(batch / recording.name)
        if part.exists():
            part.rename(batch / f"{lesson_id}.json")

    def accept(self, token: str) -> list[Lesson]:
        """Add all of a batch in one step, and return the lessons that are new."""
        pending, batch = self._pending / token, self._accepted / token
        if not (_ID.fullmatch(token) and pending.is_dir()):
            return []
        _sync(pending)
        pending.rename(batch)
        _sync(self._accepted)
        lessons = [_read(self._path(stem, "json")) for stem in self._move_in(batch)]
        return sorted(filter(None, lessons), key=lambda one: (one.time, one.id))

    def erase_pending(self, token: str = "") -> None:
        """Delete a batch that was not accepted, or all of them."""
        shutil.rmtree(self._pending / token, ignore_errors=True)

    def erase_damaged(self) -> None:
        """Delete what was set aside."""
        if self.damaged_folder.exists():
            shutil.rmtree(self.damaged_folder)

    def samples(self, lesson_id: str) -> Samples:
        """Return a lesson's recording, or raise ValueError if it is damaged."""
        try:
            return from_wav(self._path(lesson_id, "wav").read_bytes())
        except FileNotFoundError as error:
            raise ValueError("the recording is missing") from error

    def set_aside(self, lesson_id: str) -> None:
        """Move a lesson's files out of the way, overwriting nothing."""
        self._set_aside(self._path(lesson_id, "wav"), self._path(lesson_id, "json"))

    def _set_aside(self, *paths: Path) -> None:
        mark = uuid.uuid4().hex[:8]
        try:
            self.damaged_folder.mkdir(exist_ok=True)
            for path in filter(Path.exists, paths):
                path.rename(self.damaged_folder / f"{mark}-{path.name}")
        except OSError as error:
            # A full disk must not keep the other lessons from opening.
            _LOGGER.warning("%s is damaged and cannot be moved: %s", paths[-1], error)
            self._has_damage_in_place = True

    def _mark_as_leaving(self, lesson_id: str) -> Path:
        path, part = self._path(lesson_id, "json"), self._path(lesson_id, "json.part")
        if path.exists():
            path.replace(part)
        return part

    def _move_in(self, batch: Path) -> list[str]:
        moved = []
        for record in list(batch.glob("*.json")):
            if not self._path(record.stem, "json").exists():
                for path in filter(Path.exists, (record.with_suffix(".wav"), record)):
                    path.replace(self._lessons / path.name)
                moved.append(record.stem)
        _sync(self._lessons)
        shutil.rmtree(batch)
        return moved

    def _create(self) -> None:
        if not (self._lessons.exists() and (self._folder / "format.json").exists()):
            self._lessons.mkdir(parents=True, exist_ok=True)
            marker = json.dumps({"format": FORMAT}).encode()
            _replace(self._folder / "format.json", marker)
            _sync(self._folder.parent)

    def _check_format(self) -> None:
        marker = self._folder / "format.json"
        try:
            is_newer = json.loads(marker.read_bytes())["format"] > FORMAT
        except FileNotFoundError:
            return
        except ValueError, LookupError, TypeError:
            self._set_aside(marker)
            return
        if is_newer:
            raise NewerStoreError(f"{self._folder} needs a newer version of Own Words")

    def _path(self, lesson_id: str, suffix: str) -> Path:
        return self._lessons / f"{lesson_id}.{suffix}"


def to_wav(samples: Samples) -> bytes:
    """Return a recording as it is stored."""
    recording = io.BytesIO()
    with wave.open(recording, "wb") as writer:
        writer.setparams((*_WAV_LAYOUT, 0, "NONE", ""))
        writer.writeframes(samples.tobytes())
    return recording.getvalue()


def from_wav(data: bytes) -> Samples:
    """Read what to_wav wrote, or raise ValueError."""
    try:
        with wave.open(io.BytesIO(data)) as reader:
            if reader.getparams()[:3] != _WAV_LAYOUT:
                raise ValueError("the recording is not 16 kHz, mono and 16-bit")
            length = reader.getnframes()
            return np.frombuffer(reader.readframes(length), np.int16, count=length)
    except (wave.Error, EOFError, RuntimeError) as error:
        raise ValueError("the recording is not a WAV file") from error


def _record(lesson: Lesson) -> bytes:
    return json.dumps(lesson.to_record(), indent=1).encode()


def _read(path: Path) -> Lesson | None:
    try:
        return Lesson.from_record(path.stem, json.loads(path.read_bytes()))
    except ValueError, OSError, RecursionError:
        return None


def _write(path: Path, data: bytes) -> None:
    path.touch(mode=0o600)
    with path.open("wb") as file:
        file.write(data)
        file.flush()
        os.fsync(file.fileno())


def _replace(path: Path, data: bytes) -> None:
    part = path.with_name(f"{path.name}.part")
    try:
        _write(part, data)
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
    _sync(path.parent)


def _sync(folder: Path) -> None:
    """Make the names in a folder survive a power cut."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
