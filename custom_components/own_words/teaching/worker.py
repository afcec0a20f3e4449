"""The one thread on which the engine runs."""

import asyncio
import itertools
import queue
import threading
from collections.abc import Callable
from concurrent.futures import Future
from enum import IntEnum
from functools import partial
from typing import Any


class Priority(IntEnum):
    """Lower runs first."""

    COMMAND = 0
    LESSON = 1
    WAKE = 2
    UPKEEP = 3


class WorkerStoppedError(Exception):
    """The last profile has been unloaded."""


class Worker:
    """Runs jobs one at a time: by priority, and then in order."""

    def __init__(self) -> None:
        self._jobs: queue.PriorityQueue[tuple[int, int, Callable[[], None] | None]] = (
            queue.PriorityQueue()
        )
        self._order = itertools.count()
        self._is_stopped = False
        self._thread = threading.Thread(
            target=self._work, name="own_words", daemon=True
        )
        self._thread.start()

    async def run[*Ts, R](
        self, priority: Priority, job: Callable[[*Ts], R], *arguments: *Ts
    ) -> R:
        """Return a job's result. A job that is cancelled before its turn never runs."""
        if self._is_stopped:
            raise WorkerStoppedError
        future: Future[R] = Future()
        task = partial(_fulfil, future, partial(job, *arguments))
        self._jobs.put((priority, next(self._order), task))
        return await asyncio.wrap_future(future)

    async def stop(self) -> None:
        """Finish the jobs that are waiting, and end the thread."""
        self._is_stopped = True
        self._jobs.put((len(Priority), next(self._order), None))
        await asyncio.to_thread(self._thread.join)

    def _work(self) -> None:
        while task := self._jobs.get()[-1]:
            task()
            del task  # It may hold speech.


def _fulfil(future: Future[Any], job: Callable[[], object]) -> None:
    if future.set_running_or_notify_cancel():
        try:
            future.set_result(job())
        except Exception as error:  # noqa: BLE001 (the caller gets it)
            future.set_exception(error)
