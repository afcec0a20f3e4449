"""Real recordings, from the folder that OWN_WORDS_SPEECH names."""

import os
from pathlib import Path

import pytest
import soundfile


def speech_folder():
    if "OWN_WORDS_SPEECH" not in os.environ:
        pytest.skip("OWN_WORDS_SPEECH is not set")
    return Path(os.environ["OWN_WORDS_SPEECH"])


def recording(relative_path):
    return soundfile.read(speech_folder() / relative_path, dtype="int16")[0]


def take(speaker, word, number):
    """One of six takes of an Arabic word; the speaker is 1 or "s01"."""
    folder = f"s{speaker:02}" if isinstance(speaker, int) else speaker
    return recording(f"arabic_commands/{folder}/{word}_{number}.flac")
