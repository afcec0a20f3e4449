"""One person's options. Each field's name is its key in the entry's options."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, Self

from ..engine.situation import Caution

NO_FALLBACK = "none"

SECONDS_RANGES: Mapping[str, tuple[float, float]] = {
    "wait_seconds": (2, 60),
    "pause_seconds": (0.5, 10),
    "speech_seconds": (5, 60),
    "teach_seconds": (10, 300),
    "correct_seconds": (5, 300),
}


@dataclass(frozen=True, slots=True)
class Settings:
    """Entities are named by registry id where they have one, else by entity id."""

    wait_seconds: float = 10
    """How long to wait for speech to begin."""

    pause_seconds: float = 2
    """The longest pause inside a command."""

    speech_seconds: float = 30
    """The longest command."""

    teach_seconds: float = 45
    """How long after an utterance a switch teaches it, or an answer counts."""

    correct_seconds: float = 20
    """How long after an action a switch corrects it."""

    caution: Caution = Caution.BALANCED

    lower_media: bool = False
    """Whether the room's media players are turned down while the person speaks."""

    keep_listening: bool = False
    """Whether it listens again after a command, with no wake word."""

    use_names: bool = True
    """Whether commands by name work with no lesson, where the language is covered."""

    fallback: str = NO_FALLBACK
    """The id of the Assist pipeline that is given the speech that we reject."""

    essential: tuple[str, ...] = ()
    """Entities that are essential, heat, or move the person. They count as risky."""

    allowed: tuple[str, ...] = ()
    """Risky entities that this person may work."""

    no_confirmation: tuple[str, ...] = ()
    """Allowed entities that need no yes."""

    ignored_users: tuple[str, ...] = ()
    """Ids of users that are programs, such as Node-RED. They never teach."""

    linked_users: tuple[str, ...] = ()
    """Ids of the users who may see this person in the panel, beside administrators."""

    carer_action: tuple[Mapping[str, Any], ...] = ()
    """The actions that "get my carer" runs, as an action selector gives them."""

    def __post_init__(self) -> None:
        for name, (least, most) in SECONDS_RANGES.items():
            if not least <= getattr(self, name) <= most:
                raise ValueError(f"{name} must be from {least} to {most}")

    @classmethod
    def from_options(cls, options: Mapping[str, Any]) -> Self:
        """Read an entry's options. Other keys are ignored."""
        return cls(
            **{
                field.name: _as_type_of(field.default, options[field.name])
                for field in fields(cls)
                if options.get(field.name) is not None
            }
        )


def _as_type_of(default: object, value: Any) -> Any:  # noqa: ANN401
    return type(default)(value) if isinstance(default, tuple | Caution) else value
