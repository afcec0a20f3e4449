"""One table for each domain: what its devices can be told, and how that shows.

A row turns a manual change into a frame, a frame into a call, and an earlier state
into the calls that bring it back. Its action is the key of its wording.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from homeassistant.core import State

from .frames import LESS, MORE, OFF, ON
from .values import Choice, Colour, Level


@dataclass(frozen=True)
class Ability:
    """One thing that a device can be told."""

    action: str
    service: str
    states: tuple[str, ...] = ()
    """The states that show it done or under way."""

    value: Choice | None = None
    feature: int = 0
    """Any of these bits of supported_features is needed."""

    step_services: tuple[str, str] | None = None
    """The services for MORE and LESS, where the domain has its own."""

    flag: tuple[str, bool] | None = None
    """A key and its setting, in both the call and the attributes."""

    traceless: bool = False
    """Whether it may leave the state as it was, so that only the call shows it."""

    @property
    def is_momentary(self) -> bool:
        """Return whether it is an event, which no earlier state can take back."""
        return self.traceless or not (self.states or self.value or self.flag)

    def is_met(self, state: State, value: str | None) -> bool:
        """Return whether an entity is already as this would leave it."""
        if self.is_momentary or state.state in MOVING_STATES:
            return False
        if self.flag:
            return state.attributes.get(self.flag[0]) is self.flag[1]
        if self.value:
            current = self.value.read(state)
            return None not in {current, value} and self.value.same(
                str(current), str(value)
            )
        partly_open = 0 < (state.attributes.get("current_position") or 0) < _FULLY_OPEN
        return state.state in self.states and not partly_open

    def suits(self, state: State, value: str | None) -> bool:
        """Return whether an entity supports this, with this value."""
        stepping = self.step_services and value in {MORE, LESS}
        features = state.attributes.get("supported_features", 0)
        if self.feature and not stepping and not features & self.feature:
            return False
        if self.value is None or value is None:
            return self.value is None and value is None
        return self.value.allows(value, state)


@dataclass(frozen=True)
class Domain:
    """What one kind of device can do."""

    abilities: tuple[Ability, ...]
    halt: str | None = None
    """The service that stops it moving or sounding."""

    changes_by_itself: bool = False
    """Whether a change with no call behind it may well be the device's own."""


MOVING_STATES = frozenset({"opening", "closing"})
_FULLY_OPEN = 100
_ANY_NUMBER = (float("-inf"), float("inf"))
_COLOUR_MODES = ("hs", "xy", "rgb", "rgbw", "rgbww")

_ON = Ability(ON, "turn_on", ("on",))
_OFF = Ability(OFF, "turn_off", ("off",))
_SWITCH = Domain((_ON, _OFF))
_BUTTON = Domain((Ability("press", "press"),))
_POSITION = Level("position", "current_position", step=25)
_SELECT = Domain(
    (Ability("option", "select_option", value=Choice("option", options="options")),)
)
_NUMBER = Domain(
    (
        Ability(
            "number",
            "set_value",
            value=Level(
                "value",
                step=0,
                step_attribute="step",
                limits=_ANY_NUMBER,
                limit_attributes=("min", "max"),
                digits=6,
                tolerance=0,
            ),
        ),
    )
)

_LIGHT = Domain(
    (
        _ON,
        _OFF,
        Ability(
            "color",
            "turn_on",
            value=Colour(
                "hs_color",
                "hs_color",
                other_fields=(
                    "rgb_color",
                    "rgbw_color",
                    "rgbww_color",
                    "xy_color",
                    "color_name",
                ),
                color_modes=_COLOUR_MODES,
            ),
        ),
        Ability(
            "warmth",
            "turn_on",
            value=Level(
                "color_temp_kelvin",
                "color_temp_kelvin",
                color_modes=("color_temp",),
                step=500,
                limits=(2000, 6500),
                limit_attributes=("min_color_temp_kelvin", "max_color_temp_kelvin"),
                tolerance=50,
            ),
        ),
        Ability(
            "brightness",
            "turn_on",
            value=Level(
                "brightness_pct",
                "brightness",
                other_fields=("brightness", "brightness_step", "brightness_step_pct"),
                color_modes=("brightness", "color_temp", "white", *_COLOUR_MODES),
                limits=(1, 100),
                state_unit=2.55,
            ),
        ),
    )
)

_FAN = Domain(
    (
        _ON,
        _OFF,
        Ability(
            "speed",
            "set_percentage",
            value=Level("percentage", "percentage", step_attribute="percentage_step"),
            feature=1,
            step_services=("increase_speed", "decrease_speed"),
        ),
        Ability(
            "preset",
            "set_preset_mode",
            value=Choice("preset_mode", "preset_mode", "preset_modes"),
        ),
    )
)

_COVER = Domain(
    (
        Ability("open", "open_cover", ("open", "opening"), feature=1),
        Ability("close", "close_cover", ("closed", "closing"), feature=2),
        Ability("position", "set_cover_position", value=_POSITION, feature=4),
        Ability(
            "tilt",
            "set_cover_tilt_position",
            value=Level("tilt_position", "current_tilt_position", step=25),
            feature=128,
        ),
    ),
    halt="stop_cover",
)

_VALVE = Domain(
    (
        Ability("open", "open_valve", ("open", "opening"), feature=1),
        Ability("close", "close_valve", ("closed", "closing"), feature=2),
        Ability("position", "set_valve_position", value=_POSITION, feature=4),
    ),
    halt="stop_valve",
)

_CLIMATE = Domain(
    (
        _OFF,
        Ability("mode", "set_hvac_mode", value=Choice("hvac_mode", None, "hvac_modes")),
        replace(_ON, states=("heat", "cool", "heat_cool", "auto", "dry", "fan_only")),
        Ability(
            "temperature",
            "set_temperature",
            value=Level(
                "temperature",
                "temperature",
                step=1,
                limits=_ANY_NUMBER,
                limit_attributes=("min_temp", "max_temp"),
                digits=1,
                tolerance=0,
            ),
            feature=1,
        ),
        Ability(
            "preset",
            "set_preset_mode",
            value=Choice("preset_mode", "preset_mode", "preset_modes"),
        ),
    ),
    changes_by_itself=True,
)

_HUMIDIFIER = Domain(
    (
        _ON,
        _OFF,
        Ability(
            "humidity",
            "set_humidity",
            value=Level(
                "humidity",
                "humidity",
                step=5,
                limit_attributes=("min_humidity", "max_humidity"),
                tolerance=0,
            ),
        ),
        Ability("mode", "set_mode", value=Choice("mode", "mode", "available_modes")),
    ),
    changes_by_itself=True,
)

_MEDIA_PLAYER = Domain(
    (
        Ability("play", "media_play", ("playing",), feature=16384),
        Ability("pause", "media_pause", ("paused",), feature=1),
        replace(_ON, states=("on", "idle", "playing", "paused", "buffering")),
        replace(_OFF, states=("off", "standby")),
        Ability("next", "media_next_track", feature=32, traceless=True),
        Ability("previous", "media_previous_track", feature=16, traceless=True),
        Ability("mute", "volume_mute", flag=("is_volume_muted", True), feature=8),
        Ability("unmute", "volume_mute", flag=("is_volume_muted", False), feature=8),
        Ability(
            "volume",
            "volume_set",
            value=Level(
                "volume_level",
                "volume_level",
                step=10,
                state_unit=0.01,
                call_unit=0.01,
                tolerance=0,
            ),
            feature=4,
            step_services=("volume_up", "volume_down"),
        ),
        Ability(
            "source", "select_source", value=Choice("source", "source", "source_list")
        ),
    ),
    halt="media_pause",
    changes_by_itself=True,
)

DOMAINS: Mapping[str, Domain] = {
    "alarm_control_panel": Domain(
        (
            Ability("arm_away", "alarm_arm_away", ("armed_away",)),
            Ability("arm_home", "alarm_arm_home", ("armed_home",)),
            Ability("arm_night", "alarm_arm_night", ("armed_night",)),
            Ability("disarm", "alarm_disarm", ("disarmed",)),
        ),
        changes_by_itself=True,
    ),
    "button": _BUTTON,
    "climate": _CLIMATE,
    "cover": _COVER,
    "fan": _FAN,
    "humidifier": _HUMIDIFIER,
    "input_boolean": _SWITCH,
    "input_button": _BUTTON,
    "input_number": _NUMBER,
    "input_select": _SELECT,
    "light": _LIGHT,
    "lock": Domain(
        (
            Ability("lock", "lock", ("locked", "locking")),
            Ability("unlock", "unlock", ("unlocked", "unlocking")),
        ),
        changes_by_itself=True,
    ),
    "media_player": _MEDIA_PLAYER,
    "number": replace(_NUMBER, changes_by_itself=True),
    "remote": Domain(
        (
            _ON,
            _OFF,
            Ability("send", "send_command", value=Choice("command"), traceless=True),
        ),
        changes_by_itself=True,
    ),
    "scene": Domain((Ability("activate", "turn_on"),)),
    "script": Domain((Ability("run", "turn_on"),), halt="turn_off"),
    "select": replace(_SELECT, changes_by_itself=True),
    "siren": Domain((_ON, _OFF), halt="turn_off", changes_by_itself=True),
    "switch": _SWITCH,
    "vacuum": Domain(
        (
            Ability("start", "start", ("cleaning",)),
            Ability("pause", "pause", ("paused",)),
            Ability("dock", "return_to_base", ("returning", "docked")),
        ),
        halt="stop",
        changes_by_itself=True,
    ),
    "valve": _VALVE,
}

ACTIONS = sorted(
    {"toggle"} | {row.action for domain in DOMAINS.values() for row in domain.abilities}
)


def abilities_of(domain: str) -> tuple[Ability, ...]:
    """Return a domain's rows; none if it cannot be controlled."""
    return DOMAINS[domain].abilities if domain in DOMAINS else ()


def ability_for(domain: str, action: str | None) -> Ability | None:
    """Return the row for an action."""
    return next((row for row in abilities_of(domain) if row.action == action), None)


def ability_showing(state: State) -> Ability | None:
    """Return the row that leads to a state, such as "close" for a closed cover."""
    rows = abilities_of(state.domain)
    return next((row for row in rows if state.state in row.states), None)


def toggled(state: State) -> Ability | None:
    """Return the row that a toggle stands for now."""
    for start, end in ((ON, OFF), ("open", "close")):
        first, second = ability_for(state.domain, start), ability_for(state.domain, end)
        if first and second:
            return first if state.state in second.states else second
    return None
