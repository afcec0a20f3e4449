import json
import os
from dataclasses import replace
from pathlib import Path
from unittest.mock import patch

import numpy as np
import pytest

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.teaching.lesson import Lesson, Origin
from custom_components.own_words.teaching.store import LessonStore, NewerStoreError

SAMPLES = np.arange(-800, 800, dtype=np.int16)
FIRST = Lesson(
    "first",
    Frame(action="on", target="lamp"),
    Trust.TAUGHT,
    Origin.DEMONSTRATION,
    1.0,
    "occasion",
    "turn on Lämpchen",
)
SECOND = replace(FIRST, id="second", time=2.0, shown=Frame(action="off"), before="on")


@pytest.fixture
def store(tmp_path):
    store = LessonStore(tmp_path)
    store.add(FIRST, SAMPLES)
    return store


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_format_1_is_exactly_this(store, tmp_path):
    assert json.loads((tmp_path / "format.json").read_text()) == {"format": 1}
    assert json.loads((tmp_path / "lessons/first.json").read_text()) == {
        "frame": {"action": "on", "target": "lamp"},
        "trust": "taught",
        "origin": "demonstration",
        "time": 1.0,
        "occasion": "occasion",
        "label": "turn on Lämpchen",
        "satellite_id": None,
        "area_id": None,
        "before": None,
        "shown": None,
    }
    store.add(SECOND, SAMPLES)
    assert LessonStore(tmp_path).open() == [FIRST, SECOND]
    assert np.array_equal(store.samples("second"), SAMPLES)


class Killed(BaseException):
    pass


@pytest.mark.parametrize("survived_syncs", range(6))
def test_a_kill_leaves_each_lesson_whole_or_absent(store, tmp_path, survived_syncs):
    doubted = replace(FIRST, trust=Trust.PROVISIONAL)
    syncs = [None] * survived_syncs + [Killed]

    def work():
        store.add(SECOND, SAMPLES)
        store.update(doubted)

    # A killed process does not clean up after itself.
    with (
        patch.object(os, "fsync", side_effect=syncs),
        patch.object(Path, "unlink"),
        pytest.raises(Killed),
    ):
        work()
    lessons = store.open()
    assert lessons in ([FIRST], [FIRST, SECOND], [doubted, SECOND])
    assert len(contents(tmp_path / "lessons")) == 2 * len(lessons)
    assert not store.has_damage()


@pytest.mark.parametrize("survived_syncs", range(4))
def test_a_failed_write_leaves_no_recording(store, tmp_path, survived_syncs):
    before = contents(tmp_path)
    with (
        patch.object(
            os, "fsync", side_effect=[None] * survived_syncs + [OSError("full")]
        ),
        pytest.raises(OSError, match="full"),
    ):
        store.add(SECOND, SAMPLES)
    assert contents(tmp_path) == before


@pytest.mark.parametrize("junk", [b"", b"\xff\x00", b"[]", b'{"frame": {"a": 1}}'])
def test_a_damaged_file_is_set_aside_and_the_rest_opens(store, tmp_path, junk):
    store.add(SECOND, SAMPLES)
    for name in ("lessons/first.json", "format.json"):
        (tmp_path / name).write_bytes(junk)
    assert store.open() == [SECOND]
    assert len(contents(store.damaged_folder)) == 3


def test_a_recording_that_is_cut_short_is_damaged(store, tmp_path):
    path = tmp_path / "lessons/first.wav"
    path.write_bytes(path.read_bytes()[:500])
    with pytest.raises(ValueError, match="smaller"):
        store.samples("first")


def test_a_newer_format_is_refused_untouched(store, tmp_path):
    (tmp_path / "format.json").write_text('{"format": 2}')
    (tmp_path / "lessons/other.wav").write_bytes(b"newer")
    before = contents(tmp_path)
    with pytest.raises(NewerStoreError):
        store.open()
    assert contents(tmp_path) == before
