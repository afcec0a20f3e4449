"""Each lesson's Sound, kept so that a restart encodes nothing. Every call blocks."""

import shutil
from contextlib import suppress
from pathlib import Path

from ..engine.sound import SOUND_VERSION, Sound


class SoundCache:
    """Anything missing from it is made again from the recording."""

    def __init__(self, folder: Path) -> None:
        self._all_versions = folder
        self._folder = folder / SOUND_VERSION

    def prune(self, lesson_ids: set[str]) -> None:
        """Delete the sounds of other versions, and of lessons that are gone."""
        for version in self._all_versions.glob("*"):
            if version != self._folder:
                shutil.rmtree(version, ignore_errors=True)
        for path in self._folder.glob("*"):
            if path.name not in lesson_ids:
                self.remove(path.name)

    def get(self, lesson_id: str) -> Sound | None:
        """Return a lesson's sound, if it is there and whole."""
        try:
            return Sound.from_bytes((self._folder / lesson_id).read_bytes())
        except OSError, ValueError:
            return None

    def put(self, lesson_id: str, sound: Sound) -> None:
        """Keep a lesson's sound if there is room."""
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            (self._folder / lesson_id).write_bytes(sound.to_bytes())

    def remove(self, lesson_id: str) -> None:
        """Delete a lesson's sound."""
        with suppress(OSError):
            (self._folder / lesson_id).unlink()
