"""A download for bug reports: counts and settings, with no audio and no names."""

from collections import Counter
from dataclasses import asdict
from typing import Any

from homeassistant.core import HomeAssistant

from . import model_files
from .const import WYOMING_DEFAULTS
from .home.frames import ACTION
from .runtime import OwnWordsEntry


async def async_get_config_entry_diagnostics(
    _hass: HomeAssistant, entry: OwnWordsEntry
) -> dict[str, Any]:
    """Describe a profile. Lists name devices and users, so only their lengths go."""
    profile = entry.runtime_data.profile
    lessons = profile.library.lessons.values()
    return {
        "model": {"revision": model_files.REVISION, "ready": profile.ready},
        "language": profile.language,
        "learning": profile.learning,
        "settings": {
            name: len(value) if isinstance(value, tuple) else value
            for name, value in asdict(profile.settings).items()
        },
        "wyoming": {
            "listening": entry.runtime_data.server is not None,
            **{key: entry.options.get(key, on) for key, on in WYOMING_DEFAULTS.items()},
        },
        "problems": sorted(profile.problems),
        "commands": len(profile.library.commands),
        "lessons": {
            "by_trust": Counter(lesson.trust for lesson in lessons),
            "by_origin": Counter(lesson.origin for lesson in lessons),
            "by_action": Counter(lesson.frame.get(ACTION, "") for lesson in lessons),
        },
    }
