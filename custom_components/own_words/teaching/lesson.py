"""What is stored beside each recording."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Self

from ..engine.example import Trust
from ..engine.frame import Frame

_LATEST_TIME = 1e11
"""In the year 5138: any time up to this is one that a date can show."""


class Origin(StrEnum):
    """How a lesson came about."""

    DEMONSTRATION = "demonstration"
    CORRECTION = "correction"
    ANSWER = "answer"
    REQUEST = "request"
    """Somebody chose the meaning first."""
    USE = "use"
    """It follows the voice, and a newer use will replace it."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """The meaning of one recording."""

    id: str
    frame: Frame
    trust: Trust
    origin: Origin
    time: float
    """When it was said, in seconds since the epoch."""

    occasion: str
    """Shared by the tries that one demonstration or answer explained."""

    label: str = ""
    """The frame in words, for when its device is gone."""

    satellite_id: str | None = None
    area_id: str | None = None
    """Where it was said."""

    before: str | None = None
    """The device's earlier value, or else its earlier state."""

    shown: Frame | None = None
    """What was demonstrated, if the frame has since been generalised."""

    def to_record(self) -> dict[str, Any]:
        """Return the lesson as format 1 stores it. The id is the file's name."""
        return {
            "frame": dict(self.frame),
            "trust": self.trust,
            "origin": self.origin,
            "time": self.time,
            "occasion": self.occasion,
            "label": self.label,
            "satellite_id": self.satellite_id,
            "area_id": self.area_id,
            "before": self.before,
            "shown": dict(self.shown) if self.shown else None,
        }

    @classmethod
    def from_record(cls, lesson_id: str, record: Mapping[str, Any]) -> Self:
        """Read a stored lesson, or raise ValueError."""
        match record:
            case {
                "frame": dict(frame),
                "trust": str(trust),
                "origin": str(origin),
                "time": int(time) | float(time),
                "occasion": str(occasion),
                "label": str(label),
                "satellite_id": str() | None as satellite_id,
                "area_id": str() | None as area_id,
                "before": str() | None as before,
                "shown": dict() | None as shown,
            } if (
                _is_frame(frame)
                and (not shown or _is_frame(shown))
                and 0 <= time <= _LATEST_TIME
            ):
                return cls(
                    lesson_id,
                    Frame(frame),
                    Trust(trust),
                    Origin(origin),
                    time,
                    occasion,
                    label,
                    satellite_id,
                    area_id,
                    before,
                    Frame(shown) if shown else None,
                )
        raise ValueError("not a lesson")


def _is_frame(slots: Mapping[str, object]) -> bool:
    return "action" in slots and all(isinstance(one, str) for one in slots.values())
