"""The speech model's pinned files: fetching and checking them. Every call blocks."""

import hashlib
import io
import shutil
from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory

from huggingface_hub import hf_hub_download
from tqdm import tqdm

REPOSITORY = "openai/whisper-base"
REVISION = "e37978b90ca9030d5170a5c07aadb050351a65bb"
PAGE = f"https://huggingface.co/{REPOSITORY}/tree/{REVISION}"


@dataclass(frozen=True, slots=True)
class ModelFile:
    """One file, as it is at REVISION."""

    name: str
    size: int
    sha256: str

    def is_in(self, folder: Path) -> bool:
        """Tell whether a folder has a file of this name and size."""
        path = folder / self.name
        return path.is_file() and path.stat().st_size == self.size

    def is_intact_in(self, folder: Path) -> bool:
        """Tell whether a folder has exactly this file."""
        if not self.is_in(folder):
            return False
        path = folder / self.name
        return _sha256(path, path.stat().st_ctime_ns) == self.sha256


@lru_cache(maxsize=8)
def _sha256(path: Path, _changed: int) -> str:
    """Read a file once for each time it is written, however many people reload."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


FILES = (
    ModelFile(
        "tokenizer.json",
        2_480_466,
        "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566",
    ),
    ModelFile(
        "model.safetensors",
        290_403_936,
        "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    ),
)


class Fault(StrEnum):
    """What can go wrong. Each is also a translation key."""

    MISSING = "model_missing"
    DAMAGED = "model_damaged"
    UNREADABLE = "model_unreadable"
    DOWNLOAD_FAILED = "download_failed"
    DOWNLOAD_DAMAGED = "download_damaged"


class ModelError(Exception):
    """The model's files could not be had."""

    def __init__(self, fault: Fault, detail: str) -> None:
        super().__init__(f"{fault}: {detail}")
        self.fault = fault
        self.detail = detail


def is_present(folder: Path) -> bool:
    """Tell quickly, by their sizes, whether a folder has all the files."""
    return all(file.is_in(folder) for file in FILES)


def check(folder: Path) -> None:
    """Raise ModelError unless a folder has exactly the pinned files."""
    try:
        for file in FILES:
            if not (folder / file.name).is_file():
                raise ModelError(Fault.MISSING, file.name)
            if not file.is_intact_in(folder):
                raise ModelError(Fault.DAMAGED, file.name)
    except (OSError, ValueError) as error:
        raise ModelError(Fault.UNREADABLE, str(error)) from error


def download(folder: Path, on_progress: Callable[[float], None]) -> None:
    """Fetch what a folder lacks. A file takes its place only once it is checked.

    on_progress gets the fraction done, and may raise to stop the download.
    """
    total = sum(file.size for file in FILES)
    done = 0

    class Progress(tqdm):  # type: ignore[misc]
        monitor_interval = 0

        def __init__(self, **options: object) -> None:
            super().__init__(**{**options, "file": io.StringIO(), "disable": False})

        def update(self, n: int = 1) -> None:
            self.n += n
            on_progress(min((done + self.n) / total, 1.0))

    for file in FILES:
        try:
            if not file.is_intact_in(folder):
                _fetch(file, folder, Progress)
        except ModelError:
            raise
        # The hub's client passes on errors of three libraries, with no common base.
        except Exception as error:
            raise ModelError(Fault.DOWNLOAD_FAILED, str(error)) from error
        done += file.size


def _fetch(file: ModelFile, folder: Path, progress: type[tqdm]) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for cut_short in folder.glob("download-*"):
        shutil.rmtree(cut_short, ignore_errors=True)
    with TemporaryDirectory(dir=folder, prefix="download-") as staging:
        hf_hub_download(
            REPOSITORY,
            file.name,
            revision=REVISION,
            local_dir=staging,
            token=False,
            tqdm_class=progress,
        )
        if not file.is_intact_in(Path(staging)):
            raise ModelError(Fault.DOWNLOAD_DAMAGED, file.name)
        Path(staging, file.name).replace(folder / file.name)
