import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.alignment import (
    align,
    best_span,
    prefix_distances,
)
from custom_components.own_words.engine.sound import unit

quick = settings(max_examples=40, derandomize=True, deadline=None)
seeds, lengths = st.integers(0, 10_000), st.integers(1, 25)


def rows(seed, length):
    return unit(np.random.default_rng(seed).standard_normal((length, 64), np.float32))


def aligned(ours, examples):
    return align(ours, np.ones(len(ours), np.float32), examples)


@quick
@given(seeds, lengths, st.integers(1, 3))
def test_a_sound_matches_itself_at_any_slowness(seed, length, slowness):
    sound = rows(seed, length)
    found = aligned(np.repeat(sound, slowness, axis=0), [sound])
    assert abs(found.mean[0]) < 1e-4


@quick
@given(seeds, lengths, st.lists(lengths, min_size=1, max_size=5))
def test_an_example_scores_the_same_alone_and_among_others(seed, length, others):
    ours = rows(seed, length)
    examples = [rows(seed + 1 + k, count) for k, count in enumerate(others)]
    alone = [aligned(ours, [example]).mean[0] for example in examples]
    np.testing.assert_allclose(aligned(ours, examples).mean, alone, atol=1e-4)


@quick
@given(seeds, lengths, lengths)
def test_a_path_covers_its_example_and_never_goes_back(seed, length, other):
    path = aligned(rows(seed, length), [rows(seed + 1, other)]).path[:, 0]
    assert path.any(axis=0).all()
    moves = np.diff(np.argwhere(path), axis=0)
    assert np.isin(moves, (0, 1)).all()


@quick
@given(st.lists(st.integers(-9, 9), min_size=1, max_size=12))
def test_the_best_span_is_the_best_of_all_runs(gains):
    runs = [gains[a:b] for b in range(len(gains) + 1) for a in range(b)]
    assert sum(gains[best_span(np.float32(gains))]) == max(map(sum, runs))


def test_a_prefix_needs_something_left_over():
    whole = rows(0, 20)
    longer, same = prefix_distances(whole[:10], [whole, whole[:10]], rest=4)
    assert longer < 0.01
    assert same > 0.2
