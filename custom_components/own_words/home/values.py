"""How the value of a frame is read from a state and written into a call."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, override

from homeassistant.core import State

from .frames import LESS, MORE, as_number


@dataclass(frozen=True)
class Choice:
    """A value that is text, such as a source or a mode."""

    field: str
    """Its key in a service call."""

    attribute: str | None = None
    """Its key in a state's attributes; None if it is the state itself."""

    options: str | None = None
    """The attribute that lists the legal values."""

    other_fields: tuple[str, ...] = ()
    """Keys that set it in other units. The value is then read from the state."""

    color_modes: tuple[str, ...] = ()
    """For a light, the colour modes in which the value holds."""

    def read(self, state: State) -> str | None:
        """Return the value that an entity has."""
        if self.color_modes and (
            state.attributes.get("color_mode") not in self.color_modes
        ):
            return None
        raw = state.attributes.get(self.attribute) if self.attribute else state.state
        return None if raw is None else self._from_state(raw)

    def asked_in(self, data: Mapping[str, Any]) -> str | None:
        """Return the value that a call asks for. The call is not yet validated."""
        if self.field in data:
            return self._from_call(data[self.field])
        if self.attribute in self.other_fields and self.attribute in data:
            return self._from_state(data[self.attribute])
        return None

    def to_call(self, value: str, state: State) -> object:  # noqa: ARG002
        """Return a value as a call takes it."""
        return value

    def allows(self, value: str, state: State) -> bool:
        """Return whether an entity can take a value."""
        if self.color_modes and set(self.color_modes).isdisjoint(
            state.attributes.get("supported_color_modes") or ()
        ):
            return False
        return not self.options or value in (state.attributes.get(self.options) or ())

    def same(self, one: str, other: str) -> bool:
        """Return whether two values differ by no more than a device's rounding."""
        return one == other

    def _from_call(self, raw: object) -> str | None:
        return str(raw)

    def _from_state(self, raw: object) -> str | None:
        return self._from_call(raw)


@dataclass(frozen=True)
class Colour(Choice):
    """A hue and a saturation, written "30,100"."""

    @override
    def to_call(self, value: str, state: State) -> object:
        return [float(part) for part in value.split(",")]

    @override
    def allows(self, value: str, state: State) -> bool:
        return self._from_call(value.split(",")) == value and super().allows(
            value, state
        )

    @override
    def _from_call(self, raw: object) -> str | None:
        parts = (
            [as_number(part) for part in raw] if isinstance(raw, list | tuple) else []
        )
        match parts:
            case [float(hue), float(saturation)]:
                return f"{hue:.0f},{saturation:.0f}"
        return None


@dataclass(frozen=True)
class Level(Choice):
    """A number, which can also be stepped with MORE and LESS."""

    step: float = 20
    """How far MORE goes, unless the entity's own step is longer."""

    step_attribute: str | None = None
    limits: tuple[float, float] = (0, 100)
    limit_attributes: tuple[str, str] = ("", "")
    state_unit: float = 1
    """The attribute's value for a frame value of 1."""

    call_unit: float = 1
    digits: int = 0
    tolerance: float = 1

    @override
    def to_call(self, value: str, state: State) -> object:
        if value in {MORE, LESS}:
            number = self._stepped(state, 1 if value == MORE else -1)
        else:
            number = float(value)
        number = round(number * self.call_unit, 6)
        return int(number) if number.is_integer() else number

    @override
    def allows(self, value: str, state: State) -> bool:
        number = as_number(value)
        least, most = self._limits(state)
        in_range = number is not None and least <= number <= most
        return (in_range or value in {MORE, LESS}) and super().allows(value, state)

    @override
    def same(self, one: str, other: str) -> bool:
        first, second = as_number(one), as_number(other)
        if first is None or second is None:
            return one == other
        return abs(first - second) <= self.tolerance

    def _limits(self, state: State) -> tuple[float, float]:
        least, most = self.limit_attributes
        return (
            state.attributes.get(least, self.limits[0]),
            state.attributes.get(most, self.limits[1]),
        )

    def _stepped(self, state: State, sign: int) -> float:
        least, most = self._limits(state)
        step = state.attributes.get(self.step_attribute or "") or 0
        step = max(step, self.step)
        current = as_number(self.read(state))
        return min(
            max((least if current is None else current) + sign * step, least), most
        )

    @override
    def _from_call(self, raw: object) -> str | None:
        return self._text(raw, self.call_unit)

    @override
    def _from_state(self, raw: object) -> str | None:
        return self._text(raw, self.state_unit)

    def _text(self, raw: object, unit: float) -> str | None:
        number = as_number(raw)
        return None if number is None else f"{round(number / unit, self.digits):.12g}"
