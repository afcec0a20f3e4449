"""How the server describes itself."""

from wyoming.info import (
    AsrModel,
    AsrProgram,
    Attribution,
    Info,
    IntentModel,
    IntentProgram,
)

from .. import model_files
from ..const import AUDIO_PROCESSING, LANGUAGE_TAGS


def describe(name: str, version: str, url: str) -> Info:
    """Return one asr and one intent program, both called name."""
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
    return Info(asr=[asr], intent=[intent])
