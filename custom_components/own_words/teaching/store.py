"""One profile's lessons on disk. Every call blocks.

    format.json          {"format": 1}
    lessons/ID.wav       16 kHz mono 16-bit
    lessons/ID.json      written last and deleted first: the lesson exists if this does
    damaged/             what could not be read

There is no index, so adding a lesson touches no other.
"""

import io
import json
import os
import uuid
import wave
from pathlib import Path

import numpy as np

from ..engine.audio import SAMPLE_RATE, Samples
from .lesson import Lesson

FORMAT = 1
_SAMPLE_BYTES = 2


class NewerStoreError(Exception):
    """The lessons were stored by a later version, and have been left untouched."""


class LessonStore:
    """A kill at any moment leaves each lesson whole or absent."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lessons = folder / "lessons"
        self.damaged_folder = folder / "damaged"

    def open(self) -> list[Lesson]:
        """Return the lessons, oldest first, and set damaged ones aside."""
        self._check_format()
        paths = set(self._lessons.glob("*"))
        lessons = []
        for path in paths:
            if path.name.startswith("."):
                continue  # A file manager's own notes.
            if path.suffix == ".json":
                lesson = _read_lesson(path)
                if lesson and path.with_suffix(".wav") in paths:
                    lessons.append(lesson)
                else:
                    self.set_aside(path.stem)
            elif path.suffix == ".part" or (
                path.suffix == ".wav" and path.with_suffix(".json") not in paths
            ):
                # Cut short by a kill: speech that never became a lesson.
                path.unlink()
        return sorted(lessons, key=lambda lesson: (lesson.time, lesson.id))

    def has_damage(self) -> bool:
        """Return whether anything is still set aside."""
        return any(self.damaged_folder.glob("*"))

    def add(self, lesson: Lesson, samples: Samples) -> None:
        """Store a new lesson, or raise OSError and leave no trace of it."""
        self._lessons.mkdir(parents=True, exist_ok=True)
        if not (marker := self._folder / "format.json").exists():
            _write_whole(marker, json.dumps({"format": FORMAT}).encode())
        recording = io.BytesIO()
        with wave.open(recording, "wb") as writer:
            writer.setparams((1, _SAMPLE_BYTES, SAMPLE_RATE, 0, "NONE", ""))
            writer.writeframes(samples.tobytes())
        try:
            _write_whole(self._path(lesson.id, "wav"), recording.getvalue())
            self.update(lesson)
        except OSError:
            self.remove(lesson.id)
            raise

    def update(self, lesson: Lesson) -> None:
        """Change what a stored recording means."""
        record = json.dumps(lesson.to_record(), indent=1)
        _write_whole(self._path(lesson.id, "json"), record.encode())

    def remove(self, lesson_id: str) -> None:
        """Delete a lesson and its recording."""
        for suffix in ("json", "wav"):
            self._path(lesson_id, suffix).unlink(missing_ok=True)

    def samples(self, lesson_id: str) -> Samples:
        """Return a lesson's recording, or raise ValueError if it is damaged."""
        try:
            with wave.open(str(self._path(lesson_id, "wav"))) as reader:
                length = reader.getnframes()
                data = reader.readframes(length)
        except (wave.Error, EOFError, FileNotFoundError, RuntimeError) as error:
            raise ValueError("not a recording") from error
        return np.frombuffer(data, np.int16, count=length)

    def set_aside(self, lesson_id: str) -> None:
        """Move a lesson's files out of the way, overwriting nothing."""
        self._set_aside(self._path(lesson_id, "wav"), self._path(lesson_id, "json"))

    def _set_aside(self, *paths: Path) -> None:
        self.damaged_folder.mkdir(exist_ok=True)
        mark = uuid.uuid4().hex[:8]
        for path in paths:
            if path.exists():
                path.rename(self.damaged_folder / f"{mark}-{path.name}")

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


def _read_lesson(path: Path) -> Lesson | None:
    try:
        return Lesson.from_record(path.stem, json.loads(path.read_bytes()))
    except ValueError, OSError:
        return None


def _write_whole(path: Path, data: bytes) -> None:
    part = path.with_name(f"{path.name}.part")
    try:
        part.touch(mode=0o600)
        with part.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        part.replace(path)
    finally:
        part.unlink(missing_ok=True)
    # The rename itself must survive a power cut.
    folder = os.open(path.parent, os.O_RDONLY)
    try:
        os.fsync(folder)
    finally:
        os.close(folder)
