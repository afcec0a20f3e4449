"""The replay format, through the script that people run."""

import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import soundfile
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.signal import resample_poly

from scripts.devtools.replay_script import Hear, ScriptError, read_script
from tests.harness.speech import clip

LAMP_ON = {"action": "on", "target": "lamp"}
HOME = {
    "language": "en",
    "satellite_area": "Office",
    "entities": [{"entity_id": "light.desk", "name": "Desk lamp", "area": "Office"}],
}


def script(folder, *lines):
    path = folder / "script.jsonl"
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


def replay(path):
    command = [sys.executable, "-m", "scripts.devtools.replay", path]
    root = Path(__file__).parents[2]
    return subprocess.run(
        command, cwd=root, capture_output=True, text=True, check=False
    )


def test_a_script_gives_one_line_for_each_hear(tmp_path, model_folder):
    soundfile.write(tmp_path / "a.wav", clip("lamp_on", 1), 16_000)
    stereo = np.tile(resample_poly(clip("lamp_on", 2) / 40_000, 441, 160)[:, None], 2)
    soundfile.write(tmp_path / "b é.flac", stereo, 44_100, "PCM_24")
    soundfile.write(tmp_path / "other.wav", clip("unrelated", 1), 16_000)
    soundfile.write(tmp_path / "named.wav", clip("turn_on_the_desk_lamp", 1), 16_000)
    ran = replay(
        script(
            tmp_path,
            {"teach": "a.wav", "frame": LAMP_ON},
            {"hear": "b é.flac"},
            {"hear": "other.wav"},
            {"home": HOME},
            {"hear": "named.wav"},
            {"reset": True},
            {"hear": "named.wav"},
        )
    )
    lines = [json.loads(line) for line in ran.stdout.splitlines()]
    assert [(line["decision"], line["frame"]) for line in lines] == [
        ("act", LAMP_ON),
        ("reject", LAMP_ON),
        ("act", {"action": "on", "target": "light.desk"}),
        ("reject", None),
    ]
    assert lines[2]["text"].lower() == "turn on the desk lamp"
    assert list(lines[0]) == ["decision", "frame", "text", "confidence", "ms"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ({"hear": "gone.wav"}, "there is no file"),
        ({"hear": "script.jsonl", "reset": True}, "exactly one of"),
        ({"teach": "script.jsonl"}, "frame"),
        ({"teach": "script.jsonl", "frame": {"level": 3}}, "level"),
        ({"home": HOME | {"language": "tlh"}}, "tlh"),
        ([], "exactly one of"),
    ],
)
def test_a_slip_is_named_with_its_line(tmp_path, line, cause):
    with pytest.raises(ScriptError, match=f"line 2: .*{cause}"):
        read_script(script(tmp_path, {"reset": True}, line))


def test_a_script_saved_on_windows_reads_the_same(tmp_path):
    path = script(tmp_path, {"reset": True}, {"hear": "script.jsonl"})
    clean = read_script(path)
    path.write_text(path.read_text() + "\n", "utf-8-sig", newline="\r\n")
    assert read_script(path) == clean


def test_any_file_is_read_or_refused_in_words(tmp_path):
    keys = st.sampled_from([*HOME, "reset", "teach", "frame", "home", "hear", "name"])
    leaves = st.sampled_from([None, True, 1, "en", "fuzz", "\0"]) | st.text()
    values = st.recursive(leaves, lambda v: st.lists(v) | st.dictionaries(keys, v))
    path = tmp_path / "fuzz"

    @settings(max_examples=200, derandomize=True, deadline=None)
    @given(st.binary() | values.map(lambda value: json.dumps(value).encode()))
    def check(content):
        path.write_bytes(content)
        try:
            for step in read_script(path):
                if isinstance(step, Hear):
                    step.recording.read()
        except ScriptError as error:
            message = str(error)
        else:
            return
        assert message.startswith(("line ", "save it as UTF-8"))

    check()
