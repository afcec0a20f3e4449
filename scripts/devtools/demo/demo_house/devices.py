"""Devices that exist only in memory. The demo and the tests share them."""

import io
import wave
from typing import Any, override

from homeassistant.components.fan import FanEntity
from homeassistant.components.fan.const import FanEntityFeature
from homeassistant.components.light import LightEntity
from homeassistant.components.light.const import ColorMode
from homeassistant.components.switch import SwitchEntity
from homeassistant.components.tts import TextToSpeechEntity, TtsAudioType
from homeassistant.helpers.entity import Entity, ToggleEntity
from homeassistant.util import slugify


class Named(Entity):
    """An entity that a name is enough to make."""

    _attr_should_poll = False

    def __init__(self, name: str) -> None:
        self._attr_name = name
        self._attr_unique_id = slugify(name)


class OnOff(Named, ToggleEntity):
    """A device that does at once what it is told."""

    _attr_is_on = False

    @override
    async def async_turn_on(self, *_args: Any, **_kwargs: Any) -> None:
        self._attr_is_on = True
        self.async_write_ha_state()

    @override
    async def async_turn_off(self, **_kwargs: Any) -> None:
        self._attr_is_on = False
        self.async_write_ha_state()


class Light(OnOff, LightEntity):
    """A dimmable light."""

    _attr_brightness = 255
    _attr_color_mode = ColorMode.BRIGHTNESS
    _attr_supported_color_modes = {ColorMode.BRIGHTNESS}  # noqa: RUF012

    @override
    async def async_turn_on(self, *_args: Any, **kwargs: Any) -> None:
        self._attr_brightness = kwargs.get("brightness", self._attr_brightness)
        await super().async_turn_on()


class Fan(OnOff, FanEntity):
    """A fan with one speed."""

    _attr_supported_features = FanEntityFeature.TURN_ON | FanEntityFeature.TURN_OFF

    @property
    @override
    def is_on(self) -> bool | None:
        return self._attr_is_on


class Switch(OnOff, SwitchEntity):
    """A smart plug."""


class SilentVoice(Named, TextToSpeechEntity):
    """Stands in for a voice: every message is a tenth of a second of silence."""

    _attr_default_language = "en"
    _attr_supported_languages = ["en"]  # noqa: RUF012

    @override
    async def async_get_tts_audio(
        self, message: str, language: str, options: dict[str, Any]
    ) -> TtsAudioType:
        file = io.BytesIO()
        with wave.open(file, "wb") as audio:
            audio.setparams((1, 2, 16_000, 0, "NONE", ""))
            audio.writeframes(bytes(3_200))
        return "wav", file.getvalue()


def furniture() -> list[tuple[str, str, Entity]]:
    """Return the house's devices, each with its domain and area."""
    return [
        ("light", "Office", Light("Desk lamp")),
        ("light", "Office", Light("Reading light")),
        ("fan", "Office", Fan("Fan")),
        ("light", "Kitchen", Light("Ceiling light")),
        ("switch", "Kitchen", Switch("Kettle")),
    ]
