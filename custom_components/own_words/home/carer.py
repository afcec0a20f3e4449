"""Runs the actions that the household chose for "get my carer"."""

import asyncio
import logging
from collections.abc import Mapping, Sequence
from copy import deepcopy
from typing import Any

from homeassistant.core import Context, HomeAssistant
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers.script import Script, async_validate_actions_config

_LOGGER = logging.getLogger(__name__)

_FAILURE_SECONDS = 5
"""Actions that are still running after this long are taken to be working."""


async def async_call_carer(
    hass: HomeAssistant, actions: Sequence[Mapping[str, Any]], context: Context
) -> bool:
    """Start the actions, and return whether they went well so far."""
    run = hass.async_create_background_task(
        _async_succeeds(hass, actions, context), "own_words carer"
    )
    await asyncio.wait([run], timeout=_FAILURE_SECONDS)
    return not run.done() or run.result()


async def _async_succeeds(
    hass: HomeAssistant, actions: Sequence[Mapping[str, Any]], context: Context
) -> bool:
    try:
        sequence = await async_validate_actions_config(
            hass, cv.SCRIPT_SCHEMA(deepcopy(list(actions)))
        )
        script = Script(hass, sequence, "Get my carer", "own_words")
        try:
            await script.async_run({}, context)
        finally:
            await script.async_unload()
    except Exception:
        _LOGGER.exception("The actions for calling a carer failed")
        return False
    return True
