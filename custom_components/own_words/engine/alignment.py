"""Dynamic time warping of one utterance against many examples at once."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from .audio import Floats

_BARRED = np.float32(1e6)
_STRETCH_COST = np.float32(0.05)
_BACKGROUND_COST = 0.5
_WORD_ROWS = 4


@dataclass(frozen=True, slots=True)
class Alignments:
    """One value for each example. Costs are cosine distances."""

    mean: Floats
    """Over both sounds. The utterance's rows count by weight, and cost 1 if skipped."""

    worst: Floats
    """Over the worst stretch of a short word's length, in either sound."""

    path: NDArray[np.bool_]
    """[row of the utterance, example, row of the example]"""


def stacked(examples: Sequence[Floats]) -> tuple[Floats, NDArray[np.intp]]:
    """Pad with zero rows to one array, and return the true lengths too."""
    lengths = np.array([len(rows) for rows in examples])
    padded = np.zeros((len(examples), lengths.max(), examples[0].shape[1]), np.float32)
    padded[np.arange(lengths.max()) < lengths[:, None]] = np.concatenate(examples)
    return padded, lengths


def similarities(
    rows: Floats, examples: Sequence[Floats]
) -> tuple[Floats, NDArray[np.intp]]:
    """Return [row, example, row of the example], and the examples' lengths."""
    padded, lengths = stacked(examples)
    count, width = padded.shape[:2]
    return (rows @ padded.reshape(count * width, -1).T).reshape(
        -1, count, width
    ), lengths


def worst_stretch(costs: Floats) -> Floats:
    """Return the highest mean over a short word's length, along the first axis."""
    return np.asarray(
        uniform_filter1d(costs, _WORD_ROWS, axis=0, mode="constant").max(axis=0)
    )


def _accumulate(costs: Floats, skipped: Floats) -> Floats:
    """Fill totals[row + 1, example, column + 1]; row 0 and column 0 are borders."""
    rows, examples, columns = costs.shape
    totals = np.full((rows + 1, examples, columns + 1), _BARRED)
    totals[:, :, 0] = skipped[:, None]
    stretched = costs + _STRETCH_COST
    along = np.cumsum(stretched, axis=2)
    down, diagonal = stretched - along, 2 * costs - along
    for row in range(rows):
        above = totals[row]
        entered = np.minimum(above[:, 1:] + down[row], above[:, :-1] + diagonal[row])
        # A running minimum stands in for the loop over columns.
        np.minimum.accumulate(entered, axis=1, out=entered)
        np.add(entered, along[row], out=totals[row + 1, :, 1:])
    return totals


def _trace(
    costs: Floats, totals: Floats, last: NDArray[np.intp], lengths: NDArray[np.intp]
) -> NDArray[np.bool_]:
    """Mark the cells of each example's best path."""
    extra = np.minimum(
        totals[:-1, :, 1:],
        totals[1:, :, :-1] + _BARRED * (np.arange(costs.shape[2]) == 0),
    )
    diagonal = totals[:-1, :, :-1] + costs <= extra + _STRETCH_COST
    down = totals[:-1, :, 1:] == extra
    moves_row, moves_column = diagonal | down, diagonal | ~down
    path = np.zeros(costs.shape, bool)
    row, example, column = last, np.arange(len(last)), lengths - 1
    while len(example):
        cell = (row, example, column)
        path[cell] = True
        row, column = row - moves_row[cell], column - moves_column[cell]
        going = column >= 0
        row, example, column = row[going], example[going], column[going]
    return path


def align(rows: Floats, weights: Floats, examples: Sequence[Floats]) -> Alignments:
    """Match each example whole. Rows of low weight at either end are cheap to skip."""
    similar, lengths = similarities(rows, examples)
    count = len(lengths)
    costs = 1 - similar
    skip_costs = _BACKGROUND_COST + (1 - _BACKGROUND_COST) * weights
    skipped = np.concatenate([[0], np.cumsum(skip_costs)], dtype=np.float32)
    totals = _accumulate(costs, skipped)
    last = (totals[1:, np.arange(count), lengths] - skipped[1:, None]).argmin(axis=0)
    path = _trace(costs, totals, last, lengths)

    on_path = costs * path
    visits = path.sum(axis=2, dtype=np.float32)
    covered = visits > 0
    by_row = np.where(
        covered, on_path.sum(axis=2) / np.maximum(visits, 1), weights[:, None]
    )
    by_column = on_path.sum(axis=0) / np.maximum(path.sum(axis=0, dtype=np.float32), 1)
    # Where every row may be skipped, those on the path count equally.
    counts = weights[:, None] + np.float32(1e-6) * covered
    ours = np.average(np.where(covered, by_row, 1), axis=0, weights=counts)
    return Alignments(
        mean=(ours + by_column.sum(axis=1) / lengths) / 2,
        worst=np.maximum(worst_stretch(by_row), worst_stretch(by_column.T)),
        path=path,
    )


def prefix_distances(rows: Floats, examples: Sequence[Floats], rest: int) -> Floats:
    """Match `rows` to a beginning of each example that leaves `rest` rows over."""
    similar, lengths = similarities(rows, examples)
    no_skipping = np.where(np.arange(len(rows) + 1), _BARRED, np.float32(0))
    used = np.arange(1, similar.shape[2] + 1)
    means = _accumulate(1 - similar, no_skipping)[-1, :, 1:] / (len(rows) + used)
    return np.asarray(
        np.where(used <= lengths[:, None] - rest, means, 2).min(axis=1), np.float32
    )


def in_context(rows: Floats, others: Floats) -> Floats:
    """Return the similarity of each pair of rows, averaged with their neighbours'."""
    similar = rows @ others.T
    summed = 2 * similar
    summed[1:, 1:] += similar[:-1, :-1] - similar[1:, 1:]
    summed[:-1, :-1] += similar[1:, 1:] - similar[:-1, :-1]
    summed += similar
    summed /= 3
    return summed


def best_span(gains: Floats) -> slice:
    """Return the run of one or more rows with the greatest sum."""
    totals = np.concatenate([[0], np.cumsum(gains)])
    stop = int((totals[1:] - np.minimum.accumulate(totals[:-1])).argmax()) + 1
    return slice(int(totals[:stop].argmin()), stop)
