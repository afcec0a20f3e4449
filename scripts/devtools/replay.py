"""scripts/replay FILE.jsonl: run recordings through the product's streaming path."""

import argparse
import json
import sys
import time
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path

from threadpoolctl import threadpool_limits

from custom_components.own_words.engine.audio import Samples
from custom_components.own_words.engine.example import Example
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.listening import hear
from custom_components.own_words.engine.model import SpeechModel
from custom_components.own_words.engine.names.reader import NameReader, NamesModel
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Situation
from custom_components.own_words.home.frames import are_opposite

from .model import model_folder
from .replay_script import Hear, Home, Reset, ScriptError, Step, Teach, read_script

_NO_HOME = Situation(are_opposite=are_opposite)


class Replay:
    """One profile, and perhaps a home."""

    def __init__(self) -> None:
        self._model = SpeechModel.load(model_folder())
        self._recogniser = Recogniser(self._model)
        self._situation = _NO_HOME

    @cached_property
    def _names(self) -> NamesModel:
        return NamesModel(model_folder())

    def run(self, step: Step) -> None:
        """Carry out one line."""
        match step:
            case Reset():
                self._recogniser, self._situation = Recogniser(self._model), _NO_HOME
            case Home(house, satellite_area):
                read = partial(
                    NameReader(self._names, house).read, satellite_area=satellite_area
                )
                self._situation = replace(_NO_HOME, read_names=read)
            case Teach(recording, frame):
                if not self._teach(recording.read(), frame):
                    print(
                        f"{recording} holds no speech, so it taught nothing",
                        file=sys.stderr,
                    )
            case Hear(recording):
                print(json.dumps(self._hear(recording.read())), flush=True)

    def _teach(self, samples: Samples, frame: Frame) -> bool:
        if sound := hear(Recogniser(self._model), samples, _NO_HOME).sound:
            self._recogniser.learn(
                Example(str(len(self._recogniser.examples)), frame, sound)
            )
        return sound is not None

    def _hear(self, samples: Samples) -> dict[str, object]:
        # Part of teaching: the integration does this between commands.
        self._recogniser.finish_studying()
        started = time.perf_counter()
        decision = hear(self._recogniser, samples, self._situation).decision
        milliseconds = 1000 * (time.perf_counter() - started)
        best = decision.best
        return {
            "decision": decision.verdict,
            "frame": dict(best.frame) if best else None,
            "text": (best.text or " ".join(best.frame.values())) if best else "",
            "confidence": round(best.confidence, 4) if best else 0.0,
            "ms": round(milliseconds, 1),
        }


def main() -> None:
    """Check the whole script, then run it."""
    parser = argparse.ArgumentParser("scripts/replay", description=__doc__)
    parser.add_argument(
        "script", type=Path, help="one JSON object a line: see docs/replay.md"
    )
    path = parser.parse_args().script
    threadpool_limits(1)
    try:
        steps = read_script(path)
        replay = Replay()
        for step in steps:
            replay.run(step)
    except ScriptError as error:
        sys.exit(f"{path}: {error}")


if __name__ == "__main__":
    main()
