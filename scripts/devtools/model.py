"""The copy of the speech model that the scripts and the tests share."""

import os
import sys
from pathlib import Path

from custom_components.own_words import model_files


def cache_folder() -> Path:
    """Return the folder that scripts/environment.sh also uses."""
    return Path(os.environ.get("OWN_WORDS_CACHE") or Path.home() / ".cache/own_words")


def model_folder() -> Path:
    """Return the model's folder, fetching the model first if it is missing."""
    folder = cache_folder() / "model"
    if not model_files.is_present(folder):
        print(f"Fetching {model_files.REPOSITORY} into {folder}", file=sys.stderr)
        try:
            model_files.download(folder, _show_progress)
        except model_files.ModelError as error:
            sys.exit(f"\nThe speech model could not be fetched ({error}).")
        print(file=sys.stderr)
    return folder


def _show_progress(fraction: float) -> None:
    print(f"\r{fraction:.0%}", end="", file=sys.stderr, flush=True)


if __name__ == "__main__":
    model_folder()
