"""Simulated profiles, with things said to them that should and should not act."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.sound import Sound

from .scenes import Setting


@dataclass(frozen=True, slots=True, eq=False)
class Said:
    """One utterance with its true meaning."""

    course: str
    """A kind of command, then a voice."""
    setting: Setting
    frame: Frame
    sound: Sound


@dataclass(frozen=True, slots=True)
class Episode:
    """Lessons, and tries that are not among them."""

    family: str
    lessons: list[Said]
    tries: list[Said]


def _some[T](items: Sequence[T], count: int, rng: np.random.Generator) -> list[T]:
    return [items[index] for index in rng.permutation(len(items))[:count]]


def _by_frame(said: Sequence[Said]) -> dict[Frame, list[Said]]:
    frames = defaultdict(list)
    for one in said:
        frames[one.frame].append(one)
    return frames


def _single_words(
    said: list[Said], strangers: list[Said], rng: np.random.Generator
) -> Iterator[Episode]:
    """Teach some of one speaker's words. A word's n-th copy is its n-th take."""
    takes = {
        setting: _by_frame([one for one in said if one.setting is setting])
        for setting in Setting
    }
    people = (
        (Setting.AS_RECORDED, Setting.AS_RECORDED, 4),
        (Setting.AS_RECORDED, Setting.ROOM, 1),
        (Setting.AS_RECORDED, Setting.TELEVISION, 1),
        (Setting.ROOM, Setting.ROOM, 1),
        (Setting.IMPAIRED, Setting.IMPAIRED, 1),
    )
    words = list(takes[Setting.AS_RECORDED])
    for (taught_in, heard_in, draws), count, lessons in product(
        people, (1, 3, 8, 14, 17), (1, 3)
    ):
        for _ in range(draws):
            order, numbers = _some(words, len(words), rng), rng.permutation(6)
            taught, untaught = order[:count], order[count:]

            def pick(
                setting: Setting, frames: list[Frame], chosen: np.ndarray
            ) -> list[Said]:
                found = [takes[setting][frame] for frame in frames]
                return [
                    copies[n] for copies in found for n in chosen if n < len(copies)
                ]

            tries = _some(pick(heard_in, taught, numbers[3:]), 10, rng)
            tries += _some(pick(heard_in, untaught, numbers), 14, rng) + _some(
                strangers, 2, rng
            )
            size = "few" if count <= 3 else "many"  # noqa: PLR2004
            yield Episode(
                f"words {taught_in}/{heard_in} {size} x{lessons}",
                pick(taught_in, taught, numbers[:lessons]),
                tries,
            )


def _rounds(
    said: list[Said], lessons: int, rng: np.random.Generator
) -> tuple[list[Said], list[Said]]:
    """Split each command's three copies, which are made of different takes."""
    order = rng.permutation(3)
    whole = [copies for copies in _by_frame(said).values() if len(copies) == len(order)]
    return (
        [copies[n] for copies in whole for n in order[:lessons]],
        [copies[n] for copies in whole for n in order[lessons:]],
    )


def _variants(said: list[Said], rng: np.random.Generator) -> Iterator[Episode]:
    for count, lessons in product((1, 2, 2, 3, 3), (1, 2)):
        earlier, later = _rounds(said, lessons, rng)
        taught = _some(list(_by_frame(earlier)), count, rng)
        yield Episode(
            f"variants x{lessons}",
            [one for one in earlier if one.frame in taught],
            later,
        )


def _pairs(
    said: list[Said], longer: list[Said], alone: list[Said], rng: np.random.Generator
) -> Iterator[Episode]:
    actions, targets = (
        sorted({one.frame[slot] for one in said}) for slot in ("action", "target")
    )
    for count, extra, lessons in product((2, 5), (0, 3), (1, 1, 2)):
        known = _some(actions, 2, rng), _some(targets, count, rng)
        grid = [
            Frame(action=action, target=target) for action, target in product(*known)
        ]
        taught = grid[: count + 1] + _some(grid[count + 1 : -1], extra, rng)
        earlier, later = _rounds(said, lessons, rng)
        tries = [one for one in later if one.frame in grid] + _some(longer, 2, rng)
        tries += _some([one for one in later if one.frame not in grid], 12, rng)
        # Half a command must not act either.
        halves = [one for one in alone if one.frame["word"] in {*known[0], *known[1]}]
        tries += _some(halves, 4, rng) + _some(alone, 2, rng)
        chosen = [one for one in earlier if one.frame in taught]
        yield Episode(f"pairs {said[0].setting}", chosen, tries)


def _sentences(said: list[Said], rng: np.random.Generator) -> Iterator[Episode]:
    places = sorted({one.frame["place"] for one in said})
    for each in (2, 2, 3, 3, 5, 5, 10):
        unknown = _some(places, 1, rng)
        chosen = [
            one
            for place in places
            if place not in unknown
            for one in _some(
                [one for one in said if one.frame["place"] == place], each, rng
            )
        ]
        taught = {one.frame for one in chosen}
        tries = [one for one in said if one.frame not in taught]
        known = [one for one in tries if one.frame["place"] not in unknown]
        tries = _some(known, 40, rng) + [
            one for one in tries if one.frame["place"] in unknown
        ]
        yield Episode(f"sentences {said[0].setting} x{each}", chosen, tries)


def episodes(said: Sequence[Said], rng: np.random.Generator) -> Iterator[Episode]:
    """Make episodes of every family."""
    courses = defaultdict(list)
    for one in said:
        courses[one.course].append(one)
    for course, members in list(courses.items()):
        kind, voice, *_ = course.split()
        babble = courses[f"babble {voice}"]
        if kind == "words":
            yield from _single_words(
                members, babble + _some(courses["talk others"], 100, rng), rng
            )
        elif kind == "variants":
            yield from _variants(members, rng)
        elif kind == "pairs":
            longer = [one for one in babble if one.frame["words"] != "2"]
            yield from _pairs(members, longer, courses[f"words {voice}"], rng)
        elif kind == "sentences":
            yield from _sentences(members, rng)
