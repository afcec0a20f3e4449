"""The one repair with a fix: forgetting the commands of a device that is gone."""

from typing import Any, override

from homeassistant.components.repairs import (
    ConfirmRepairFlow,
    RepairsFlow,
    RepairsFlowResult,
)
from homeassistant.config_entries import ConfigEntryState
from homeassistant.core import HomeAssistant

from .runtime import OwnWordsEntry


class ForgetGoneFlow(ConfirmRepairFlow):
    """Lessons cost effort, so they go only when somebody says so."""

    def __init__(self, entry: OwnWordsEntry | None) -> None:
        self._entry = entry

    @override
    async def async_step_confirm(
        self, user_input: dict[str, str] | None = None
    ) -> RepairsFlowResult:
        if self._entry is None or self._entry.state is not ConfigEntryState.LOADED:
            return self.async_abort(reason="not_loaded")
        if user_input is not None:
            await self._entry.runtime_data.profile.async_forget_gone()
        return await super().async_step_confirm(user_input)


async def async_create_fix_flow(
    hass: HomeAssistant, _issue_id: str, data: dict[str, Any]
) -> RepairsFlow:
    """Start the fix."""
    return ForgetGoneFlow(hass.config_entries.async_get_entry(data["entry_id"]))
