"""Prints the megabytes that the engine adds to a new process, at their peak.

python -m scripts.devtools.benchmark.memory MODEL MATERIAL LESSONS
"""

import pickle
import re
import sys
from itertools import cycle
from pathlib import Path

import numpy as np  # noqa: F401  Home Assistant has loaded it already

import custom_components.own_words  # noqa: F401  and itself


def _megabytes(field: str) -> float:
    status = Path("/proc/self/status").read_text("utf-8")
    return int(re.findall(rf"{field}:\s*(\d+)", status)[0]) / 1024


def main() -> None:
    """Load the model and some lessons, study them and hear some clips."""
    stored, clips = pickle.loads(Path(sys.argv[2]).read_bytes())  # noqa: S301  ours
    before = _megabytes("RssAnon")
    from custom_components.own_words.engine import (  # noqa: PLC0415  they count too
        example,
        frame,
        listening,
        model,
        recogniser,
        situation,
        sound,
    )

    profile = recogniser.Recogniser(model.SpeechModel.load(Path(sys.argv[1])))
    for number, (slots, data) in zip(range(int(sys.argv[3])), cycle(stored)):
        meaning = frame.Frame(slots)
        profile.learn(
            example.Example(str(number), meaning, sound.Sound.from_bytes(data))
        )
    peak = _megabytes("RssAnon")
    while profile.study():
        peak = max(peak, _megabytes("RssAnon"))
    for clip in clips:
        heard = listening.hear(profile, clip, situation.Situation())
        peak = max(peak, _megabytes("RssAnon"))
        del heard
    print(peak - before)


if __name__ == "__main__":
    main()
