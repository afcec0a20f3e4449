import codecs
import io
import json
import zipfile
from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.teaching.archive import (
    Archive,
    ArchiveError,
    Device,
    write_archive,
)
from custom_components.own_words.teaching.lesson import Lesson, Origin

INDEX = "own_words.json"
FRAME = Frame(action="on", target="light.lamp")
LESSON = Lesson("one", FRAME, Trust.TAUGHT, Origin.REQUEST, 5, "one", "../Lampe: é?")
SAMPLES = np.arange(50, dtype=np.int16)
SEEDED = settings(max_examples=400, derandomize=True, deadline=None, database=None)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=8),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["action", "target", "value", "name"]), inner)
    ),
    max_leaves=4,
)


def exported():
    file, devices = io.BytesIO(), {"light.lamp": Device("Lamp", "light")}
    write_archive(file, "Tester", [LESSON], devices, lambda _id: SAMPLES)
    return file.getvalue()


def members():
    archive = zipfile.ZipFile(io.BytesIO(exported()))
    return {name: archive.read(name) for name in archive.namelist()}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return file.getvalue()


def with_index(**changes):
    files = members()
    return zipped(files | {INDEX: json.dumps(json.loads(files[INDEX]) | changes)})


def read(data):
    archive = Archive(io.BytesIO(data))
    return [(one, archive.samples(one.id).tolist()) for one in archive.lessons]


def as_macos(files):
    litter = {
        "Export/": b"",
        "Export/.DS_Store": b"\0",
        f"__MACOSX/Export/._{INDEX}": b"\0",
    }
    return {f"Export/{name}": data for name, data in files.items()} | litter


def as_windows(files):
    files[INDEX] = codecs.BOM_UTF8 + files[INDEX].replace(b"\n", b"\r\n")
    moved = {f"Mes données/{name}".replace("/", "\\"): files[name] for name in files}
    return moved | {"Mes données\\Thumbs.db": b"\0"}


@pytest.mark.parametrize("repack", [dict, as_macos, as_windows])
def test_an_archive_that_was_unpacked_and_zipped_again_reads_the_same(repack):
    assert read(zipped(repack(members()))) == [(LESSON, SAMPLES.tolist())]


def test_a_label_cannot_choose_its_file_name():
    assert set(members()) == {INDEX, "recordings/lampe_e-one.wav"}


@pytest.mark.parametrize(
    ("cause", "make"),
    [
        ("not_zip", lambda: exported()[:-30]),
        ("foreign", lambda: zipped({"photo.jpg": b""})),
        ("several", lambda: zipped(members() | as_macos(members()))),
        ("newer", lambda: with_index(own_words=2)),
        ("bad_index", lambda: zipped(members() | {INDEX: b"{"})),
        ("too_many", lambda: with_index(lessons=[0] * 30_001)),
        ("missing", lambda: zipped({INDEX: members()[INDEX]})),
        ("compression", lambda: zipped(members(), zipfile.ZIP_BZIP2)),
        ("member_too_large", lambda: zipped({INDEX: bytes(33_000_000)})),
        ("damaged", lambda: exported().replace(b"WAVE", b"WAVY")),
    ],
)
def test_an_unusable_archive_names_the_cause(cause, make):
    with pytest.raises(ArchiveError) as raised:
        read(make())

    assert raised.value.cause == cause


@SEEDED
@given(st.dictionaries(st.integers(0, 2000), st.integers(0, 255), max_size=6))
def test_damaged_bytes_give_the_same_lesson_or_a_cause(changes):
    data = bytearray(exported())
    for place, byte in changes.items():
        data[place % len(data)] = byte

    with suppress(ArchiveError):
        assert read(bytes(data)) == [(LESSON, SAMPLES.tolist())]


@SEEDED
@given(st.sampled_from(["id", "file", *LESSON.to_record()]), JSON)
def test_any_value_in_a_record_gives_a_storable_lesson_or_a_cause(field, value):
    (record,) = json.loads(members()[INDEX])["lessons"]

    with suppress(ArchiveError):
        ((lesson, _samples),) = read(with_index(lessons=[record | {field: value}]))
        assert Lesson.from_record(lesson.id, lesson.to_record()) == lesson
        assert lesson.id.isascii()
        assert not {".", "/", "\\"} & set(lesson.id)
