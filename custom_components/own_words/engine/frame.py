"""A meaning."""

from collections.abc import Iterator, Mapping


class Frame(Mapping[str, str]):
    """An immutable map of slots to values, such as action, target and value.

    The engine gives no slot a special meaning.
    """

    __slots__ = ("_hash", "_slots")

    def __init__(self, slots: Mapping[str, str] | None = None, /, **more: str) -> None:
        self._slots = dict(sorted({**(slots or {}), **more}.items()))
        self._hash = hash(tuple(self._slots.items()))

    def __getitem__(self, slot: str) -> str:
        return self._slots[slot]

    def __iter__(self) -> Iterator[str]:
        return iter(self._slots)

    def __len__(self) -> int:
        return len(self._slots)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return self._slots == (other._slots if isinstance(other, Frame) else other)

    def __reduce__(self) -> tuple[type[Frame], tuple[dict[str, str]]]:
        # Another process hashes strings differently, so the hash must not travel.
        return Frame, (self._slots,)

    def __repr__(self) -> str:
        return f"Frame({self._slots})"
