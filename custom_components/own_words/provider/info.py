"""How the server describes itself."""

from wyoming.info import (
    AsrModel,
    AsrProgram,
    Attribution,
    Info,
    IntentModel,
    IntentProgram,
    WakeModel,
    WakeProgram,
)

from .. import model_files
from ..const import AUDIO_PROCESSING, LANGUAGE_TAGS

WAKE_MODEL = "taught_name"


def describe(name: str, wake_phrase: str, version: str, url: str) -> Info:
    """Return an asr, an intent and a wake program, all called name."""
    ours = Attribution("Own Words", url)
    model = AsrModel(
        name=model_files.REPOSITORY,
        attribution=Attribution("OpenAI", model_files.PAGE),
        installed=True,
        description="Whisper base, matched against one person's lessons",
        version=model_files.REVISION,
        languages=LANGUAGE_TAGS,
    )
    lessons = IntentModel(
        name="lessons",
        attribution=ours,
        installed=True,
        description="The meanings that one person taught",
        version=version,
        languages=LANGUAGE_TAGS,
    )
    asr = AsrProgram(
        name=name,
        attribution=ours,
        installed=True,
        description="Hears one person's own words",
        version=version,
        models=[model],
        **AUDIO_PROCESSING,
    )
    intent = IntentProgram(
        name=name,
        attribution=ours,
        installed=True,
        description="Gives the intent of a transcript from the asr program",
        version=version,
        models=[lessons],
    )
    taught_name = WakeModel(
        name=WAKE_MODEL,
        attribution=ours,
        installed=True,
        description=wake_phrase,
        version=version,
        languages=LANGUAGE_TAGS,
        phrase=wake_phrase,
    )
    wake = WakeProgram(
        name=name,
        attribution=ours,
        installed=True,
        description="Listens for the name that one person taught",
        version=version,
        models=[taught_name],
    )
    return Info(asr=[asr], intent=[intent], wake=[wake])
