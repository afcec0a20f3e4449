"""Short-term memory for utterances on their way through a pipeline."""

import asyncio
from collections.abc import Hashable


class Expiring[K: Hashable, V]:
    """A bounded map that forgets each value after a while, so no speech lingers."""

    def __init__(self, seconds: float, size: int) -> None:
        self._seconds = seconds
        self._size = size
        self._items: dict[K, tuple[V, asyncio.TimerHandle]] = {}

    def put(self, key: K, value: V) -> None:
        """Keep a value, in place of the oldest if there is no room."""
        self.pop(key)
        if len(self._items) >= self._size:
            self.pop(next(iter(self._items)))
        timer = asyncio.get_running_loop().call_later(self._seconds, self.pop, key)
        self._items[key] = (value, timer)

    def pop(self, key: K) -> V | None:
        """Take a value out, if it is still there."""
        if key not in self._items:
            return None
        value, timer = self._items.pop(key)
        timer.cancel()
        return value

    def items(self) -> list[tuple[K, V]]:
        """Return what is there, oldest first."""
        return [(key, value) for key, (value, _timer) in self._items.items()]

    def clear(self) -> None:
        """Forget everything."""
        for key in list(self._items):
            self.pop(key)
