"""False starts and words said twice."""

import numpy as np

from .alignment import align
from .audio import Floats

_OPENING_ROWS = 3
_OPENING_MATCH = 0.45
_REPEAT_DISTANCE = 0.45
_MOST_TRIES = 4


def fluent_start(rows: Floats) -> int:
    """Return the row at which the speaker last began again; 0 if they never did."""
    count = len(rows) - _OPENING_ROWS + 1
    if count <= _OPENING_ROWS:
        return 0
    like_opening = np.mean(
        [rows[k : k + count] @ rows[k] for k in range(_OPENING_ROWS)], axis=0
    )
    padded = np.pad(like_opening, 1, constant_values=-1)
    peaks = (like_opening >= padded[:-2]) & (like_opening > padded[2:])
    restarts = np.flatnonzero(peaks & (like_opening > _OPENING_MATCH))
    start = 0
    for restart in restarts[restarts >= _OPENING_ROWS][:_MOST_TRIES].tolist():
        tried, rest = rows[start:restart], rows[restart:][: 2 * (restart - start) + 2]
        # The try must match the opening of what follows, which may then go on.
        must_match = (np.arange(len(rest)) < len(tried) / 2).astype(np.float32)
        long_enough = 3 * (len(rows) - restart) >= 2 * len(tried)
        if long_enough and align(rest, must_match, [tried]).mean[0] < _REPEAT_DISTANCE:
            start = restart
    return start
