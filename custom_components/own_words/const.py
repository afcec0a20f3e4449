"""Names that several of the integration's files share."""

from typing import Final, TypedDict

from homeassistant.generated.languages import LANGUAGES

DOMAIN: Final = "own_words"
EVENT_ACTIVITY: Final = f"{DOMAIN}_activity"

# In an entry's data.
CONF_LEARNING: Final = "learning"
CONF_MODEL_FOLDER: Final = "model_folder"
CONF_PIPELINE_ID: Final = "pipeline_id"
CONF_WYOMING_ENTRY_ID: Final = "wyoming_entry_id"

# In an entry's options, beside the language and the profile's own settings.
CONF_WYOMING: Final = "wyoming"
CONF_WYOMING_NETWORK: Final = "wyoming_network"
WYOMING_DEFAULTS: Final = {CONF_WYOMING: True, CONF_WYOMING_NETWORK: False}

ANYONE: Final = "anyone"
"""The wake word that stands for every person's name."""

LANGUAGE_TAGS: Final = sorted(LANGUAGES)
"""A person may speak any language, but Home Assistant takes no wildcard for speech."""


class _AudioProcessing(TypedDict):
    requires_external_vad: bool
    prefers_auto_gain_enabled: bool
    prefers_noise_reduction_enabled: bool


AUDIO_PROCESSING: Final = _AudioProcessing(
    # Home Assistant's own end-pointing cuts slow speakers short.
    requires_external_vad=False,
    # These pick a satellite's channel: changing them would orphan every lesson.
    prefers_auto_gain_enabled=True,
    prefers_noise_reduction_enabled=True,
)
