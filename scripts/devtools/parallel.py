"""Long jobs, with progress shown on standard error."""

import multiprocessing
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

from tqdm import tqdm

_job: Callable[[Any], Any]


def _run_job(item: object) -> Any:  # noqa: ANN401  on_all_cores restores the type
    return _job(item)


def progress[T](items: Iterable[T], what: str, total: int | None = None) -> Iterable[T]:
    """Show a progress bar."""
    yield from tqdm(items, desc=what, total=total, mininterval=5)


def on_all_cores[T, R](job: Callable[[T], R], items: Sequence[T], what: str) -> list[R]:
    """Map in forked processes, which share the model. Never time anything in them."""
    global _job  # noqa: PLW0603  a fork inherits it, so a closure needs no pickling
    _job = job
    with ProcessPoolExecutor(mp_context=multiprocessing.get_context("fork")) as pool:
        return list(progress(pool.map(_run_job, items), what, len(items)))
