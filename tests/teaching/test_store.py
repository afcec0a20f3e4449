import json
import os
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.teaching.lesson import Lesson, Origin
from custom_components.own_words.teaching.store import (
    LessonStore,
    NewerStoreError,
    from_wav,
    to_wav,
)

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


@pytest.mark.parametrize("survived_syncs", range(3))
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


def test_a_recording_that_lost_its_meaning_is_set_aside(store, tmp_path):
    (tmp_path / "lessons/first.json").unlink()
    assert store.open() == []
    assert list(contents(store.damaged_folder).values()) == [to_wav(SAMPLES)]


def test_damage_on_a_full_disk_stays_where_it_is(store, tmp_path):
    store.add(SECOND, SAMPLES)
    (tmp_path / "lessons/first.json").write_bytes(b"junk")
    before = contents(tmp_path)
    with patch.object(os, "mkdir", side_effect=OSError("full")):
        assert store.open() == [SECOND]
    assert store.has_damage()
    assert contents(tmp_path) == before


def test_files_of_other_programs_are_left_alone(store, tmp_path):
    for name in ("._first.json", ".DS_Store", "Thumbs.db", "first.json.bak"):
        (tmp_path / "lessons" / name).write_bytes(b"theirs")
    before = contents(tmp_path)
    assert store.open() == [FIRST]
    assert contents(tmp_path) == before


@pytest.mark.parametrize("bad_id", ["", "../out", "a.b", "x" * 65])
def test_an_import_with_one_bad_id_leaves_nothing(store, tmp_path, bad_id):
    before = contents(tmp_path)
    with pytest.raises(ValueError, match="id"):
        store.stage([(SECOND, SAMPLES), (replace(FIRST, id=bad_id), SAMPLES)], ())
    assert contents(tmp_path) == before


def test_an_import_overwrites_no_lesson(store):
    other = replace(FIRST, trust=Trust.AGAINST)
    token = store.stage([(other, SAMPLES[:10]), (SECOND, SAMPLES)], ())
    assert store.accept(token) == [SECOND]
    assert store.open() == [FIRST, SECOND]
    assert np.array_equal(store.samples("first"), SAMPLES)


JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=3),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(["action", "target"]), inner)
    ),
    max_leaves=4,
)
SEEDED = settings(max_examples=300, derandomize=True, deadline=None, database=None)


@SEEDED
@given(st.sampled_from(sorted(FIRST.to_record())), JSON)
def test_any_record_is_refused_or_can_be_stored_again(key, value):
    try:
        lesson = Lesson.from_record("id", {**FIRST.to_record(), key: value})
    except ValueError:
        return
    stored = json.dumps(lesson.to_record(), allow_nan=False)
    assert Lesson.from_record("id", json.loads(stored)) == lesson


@SEEDED
@given(st.integers(0, 43), st.binary(min_size=1, max_size=4))
def test_any_damage_to_a_header_is_a_value_error_or_leaves_the_sound(place, junk):
    data = bytearray(to_wav(SAMPLES))
    data[place : place + len(junk)] = junk
    try:
        samples = from_wav(bytes(data))
    except ValueError:
        return
    assert np.array_equal(samples[2:], SAMPLES[: len(samples)][2:])
