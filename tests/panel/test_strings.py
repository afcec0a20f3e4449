import json
import re
from pathlib import Path

from custom_components import own_words
from custom_components.own_words.engine.decision import Reason, Source
from custom_components.own_words.engine.example import Trust
from custom_components.own_words.home.frames import MEANINGS
from custom_components.own_words.teaching.wakes import Concern

ROOT = Path(own_words.__file__).parent
PHRASES = json.loads((ROOT / "panel/page/strings/en.json").read_bytes())


def found(pattern, files):
    keys = {
        key
        for file in ROOT.glob(files)
        for key in re.findall(pattern, file.read_text())
    }
    assert keys
    return keys


def test_everything_that_the_page_can_be_asked_to_say_has_a_phrase():
    refusals = r'(?:RefusalError|ArchiveError|_naming)\("(\w+)"'
    wanted = found(r'\bt\("([\w.]+)"', "panel/page/*.js")
    wanted |= {f"error.{key}" for key in found(refusals, "**/*.py")}
    kinds = {"reason": Reason, "guess": Source, "trust": Trust, "wake": Concern}
    for prefix, keys in (*kinds.items(), ("scene", MEANINGS)):
        wanted |= {f"{prefix}.{key}" for key in keys}

    assert (
        wanted - {key.removesuffix(".other") for key in PHRASES} - PHRASES.keys()
        == set()
    )
