"""The baseline that transcribes: faster-whisper base, int8, on one thread."""

import subprocess
import sys
from pathlib import Path

from faster_whisper import WhisperModel

from custom_components.own_words import model_files
from custom_components.own_words.engine.audio import Floats
from scripts.devtools.model import cache_folder


def converted_model() -> Path:
    """Convert in a throwaway environment, so that nothing else needs Torch."""
    folder = cache_folder() / "faster-whisper-base-int8"
    if (folder / "tokenizer.json").exists():
        return folder
    print("Converting the model for faster-whisper; this happens once", file=sys.stderr)
    run = ["uv", "tool", "run", "-q", "--no-cache", "--system-certs"]
    packages = ["--from", "ctranslate2", "--with", "transformers", "--with", "torch"]
    source = ["--model", model_files.REPOSITORY, "--revision", model_files.REVISION]
    result = ["--quantization", "int8", "--copy_files", "tokenizer.json", "--force"]
    converter = ["ct2-transformers-converter", *source, *result, "--output_dir"]
    subprocess.run([*run, *packages, *converter, folder], check=True)
    return folder


class Transcriber:
    """Greedy decoding with the language given and no retries: its quickest setting."""

    def __init__(self) -> None:
        self._model = WhisperModel(
            str(converted_model()), device="cpu", compute_type="int8", cpu_threads=1
        )

    def __call__(self, wave: Floats, language: str) -> str:
        """Return the transcript."""
        segments, _ = self._model.transcribe(
            wave,
            language,
            beam_size=1,
            temperature=0,
            without_timestamps=True,
            max_new_tokens=64,
        )
        return "".join(segment.text for segment in segments).strip()
