"""Keeps the repairs in step with what is wrong with a running profile."""

from homeassistant.components import labs
from homeassistant.core import HomeAssistant, callback
from homeassistant.helpers import issue_registry as ir

from .issues import async_set_issue
from .runtime import OwnWordsEntry
from .teaching.exchange import Problem

# This preview's app decides where speech ends, even for engines that opt out.
_VOICE_SUPPORT = ("voice_support", "next_generation_voice")
_ERRORS = (Problem.MODEL_UNUSABLE, Problem.CANNOT_SAVE)


@callback
def async_watch_problems(hass: HomeAssistant, entry: OwnWordsEntry) -> None:
    """Raise and clear repairs until the entry is unloaded."""
    profile = entry.runtime_data.profile

    @callback
    def report() -> None:
        problems = profile.problems
        for problem in Problem:
            is_error = problem in _ERRORS
            async_set_issue(
                hass,
                entry,
                problem.value,
                present=problem in problems,
                severity=ir.IssueSeverity.ERROR
                if is_error
                else ir.IssueSeverity.WARNING,
                is_fixable=problem is Problem.DEVICE_GONE,
                detail=problems.get(problem, ""),
            )
        is_enabled = labs.async_is_preview_feature_enabled(hass, *_VOICE_SUPPORT)
        async_set_issue(hass, entry, "voice_support", present=is_enabled)

    async def on_toggle(_change: labs.EventLabsUpdatedData) -> None:
        report()

    report()
    entry.async_on_unload(profile.subscribe_status(report))
    entry.async_on_unload(
        labs.async_subscribe_preview_feature(hass, *_VOICE_SUPPORT, on_toggle)
    )
