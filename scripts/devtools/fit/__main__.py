"""scripts/fit FOLDER: make engine/projection.npz and engine/gate.json again."""

import argparse
import json
import pickle
import sys
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from threadpoolctl import threadpool_limits

from custom_components.own_words import engine
from custom_components.own_words.engine.decision import Source
from custom_components.own_words.engine.encoder import Encoder
from custom_components.own_words.engine.model import SpeechModel
from custom_components.own_words.engine.projection import Projection
from scripts.devtools.model import cache_folder, model_folder
from scripts.devtools.parallel import on_all_cores

from . import sources
from .commands import Command, commands
from .episodes import Said, episodes
from .gate import fit_gate, trials
from .material import Encoded, encode, projection_plans
from .network import fit_projection

_ENGINE = Path(engine.__file__).parent


@dataclass(frozen=True, slots=True)
class _Material:
    takes: list[sources.Take]
    for_projection: list[Encoded]
    for_gate: list[tuple[Command, Encoded]]


def _make_material(speech: Path, encoder: Encoder) -> _Material:
    rng = np.random.default_rng(0)
    prompts, toys = list(sources.prompt_takes()), list(sources.toy_takes())
    if not prompts or not toys:
        sys.exit(f"Install these Debian packages first: {sources.PACKAGES}")
    takes = [*sources.arabic_takes(speech), *prompts, *toys]
    plans = list(projection_plans(takes, rng))
    said = commands(takes, rng)
    every = [*plans, *(command.plan for command in said)]
    encoded = on_all_cores(
        lambda index: encode(
            every[index], takes, encoder, np.random.default_rng(index)
        ),
        range(len(every)),
        "Encoding scenes",
    )
    return _Material(
        takes,
        [scene for scene in encoded[: len(plans)] if scene],
        [
            (c, scene)
            for c, scene in zip(said, encoded[len(plans) :], strict=True)
            if scene
        ],
    )


def main() -> None:
    """Fit the projection, then the gate on speech that the projection never saw."""
    parser = argparse.ArgumentParser("scripts/fit", description=__doc__)
    parser.add_argument("folder", type=Path, help="the folder of recorded speech")
    parser.add_argument(
        "--gate-only",
        action="store_true",
        help="keep the projection, and the last run's scenes",
    )
    arguments = parser.parse_args()
    threadpool_limits(1)
    encoder, kept = (
        Encoder(model_folder() / "model.safetensors"),
        cache_folder() / "scenes.pickle",
    )
    if arguments.gate_only:
        for_gate = pickle.loads(kept.read_bytes())  # noqa: S301  this script wrote it
    else:
        material = _make_material(arguments.folder, encoder)
        for_gate = material.for_gate
        kept.write_bytes(pickle.dumps(for_gate))
        weights = fit_projection(material.for_projection, material.takes)
        np.savez(_ENGINE / "projection.npz", allow_pickle=False, **weights)
        del material

    projection = Projection(np.load(_ENGINE / "projection.npz"))
    said = [
        Said(
            c.course,
            c.plan[1],
            c.frame,
            projection(s.inputs.astype("f4"), s.positions).sound,
        )
        for c, s in for_gate
    ]
    model, every = (
        SpeechModel(encoder, projection),
        list(episodes(said, np.random.default_rng(0))),
    )
    found = on_all_cores(
        lambda k: list(trials(every[k], model)), range(len(every)), "Episodes"
    )
    tried = [trial for episode in found for trial in episode]
    gate = {source: fit_gate(tried, source) for source in (Source.PHRASE, Source.WORDS)}
    (_ENGINE / "gate.json").write_text(json.dumps(gate, indent=2) + "\n", "utf-8")


if __name__ == "__main__":
    main()
