"""Puts replies and frames into words, in the profile's language."""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Self

from homeassistant.core import HomeAssistant, State

from ..engine.frame import Frame
from .frames import (
    ACTION,
    FIELD_PREFIX,
    LESS,
    MORE,
    NAME,
    TARGET,
    TEXT,
    VALUE,
    is_sentence,
)
from .targets import HERE, area_of, entity_of, keys_in, place_in, place_name

_FOLDER = Path(__file__).with_name("replies")
_FALLBACK = "en"
_MOST_NAMES = 3
_PALE_SATURATION = 15
_HUES = {
    "red": 15,
    "orange": 45,
    "yellow": 70,
    "green": 170,
    "blue": 260,
    "purple": 295,
    "pink": 345,
}


class Wording:
    """One language's phrases. A missing one falls back to English."""

    def __init__(self, hass: HomeAssistant, phrases: Mapping[str, str]) -> None:
        self._hass = hass
        self._phrases = phrases

    @classmethod
    def load(cls, hass: HomeAssistant, language: str) -> Self:
        """Read the phrases for a language tag, such as de-CH. This blocks."""
        files = {path.stem: path for path in _FOLDER.glob("*.json")}
        phrases: dict[str, str] = {}
        for name in (_FALLBACK, language.replace("_", "-").split("-")[0].lower()):
            if name in files:
                phrases |= json.loads(files[name].read_bytes())
        return cls(hass, phrases)

    def say(self, key: str, frame: Frame | None = None) -> str:
        """Return a reply, which may be about a frame."""
        command = self.describe(frame) if frame else ""
        name = (
            self._name(frame[TARGET]) if frame and TARGET in frame else f'"{command}"'
        )
        text = self._phrases[key].format(command=command, name=name)
        return text[:1].upper() + text[1:]

    def describe(self, frame: Frame) -> str:
        """Return a frame as a command, such as "turn on Desk lamp"."""
        if is_sentence(frame):
            text = frame[TEXT].rstrip(".?! ")
            if NAME not in frame:
                return text
            return text.replace(frame[NAME], self._name(frame[TARGET]), 1)
        key, value = f"do.{frame.get(ACTION)}", frame.get(VALUE, "")
        if value in {MORE, LESS}:
            key = f"{key}.{value}" if f"{key}.{value}" in self._phrases else key
        elif frame.get(ACTION) == "color":
            value = self._phrases[f"color.{_colour_name(value)}"]
        if key not in self._phrases:
            return " ".join(frame.values())
        text = self._phrases[key].format(
            name=self._name(frame.get(TARGET, "")), value=value.replace("\n", ", ")
        )
        fields = [
            str(json.loads(field))
            for slot, field in frame.items()
            if slot.startswith(FIELD_PREFIX)
        ]
        return ", ".join([text, *fields])

    def _name(self, target: str) -> str:
        if target.startswith(HERE):
            return self._phrases["name.or"].join(map(self._name, keys_in(target)))
        if place := place_in(target):
            kind, domain, place_id = place
            pattern = self._phrases.get(f"name.{domain}", self._phrases["name.devices"])
            return pattern.format(
                place=place_name(self._hass, kind, place_id) or place_id
            )
        keys = keys_in(target)
        if len(keys) > _MOST_NAMES:
            return self._phrases["name.many"].format(count=len(keys))
        states = (
            self._hass.states.get(entity_of(self._hass, key) or key) for key in keys
        )
        return self._phrases["name.and"].join(
            sorted(
                self._told_apart(s) if s else self._phrases["name.unknown"]
                for s in states
            )
        )

    def _told_apart(self, state: State) -> str:
        """Return an entity's name, with its room if another has the same."""
        hass = self._hass
        area_id = area_of(hass, state.entity_id)
        if area_id is None or not any(
            other is not state and other.name == state.name
            for other in hass.states.async_all(state.domain)
        ):
            return state.name
        place = place_name(hass, "area", area_id)
        return self._phrases["name.in"].format(name=state.name, place=place)


def _colour_name(value: str) -> str:
    hue, saturation = map(float, value.split(","))
    if saturation < _PALE_SATURATION:
        return "white"
    return next((name for name, end in _HUES.items() if hue < end), "red")
