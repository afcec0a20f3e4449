"""Weights that all profiles share, and that are freed soon after the last."""

import threading
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from homeassistant.core import HassJob, HomeAssistant, callback
from homeassistant.helpers.event import async_call_later

_RELOAD_SECONDS = 60

_LOADED: WeakValueDictionary[tuple[object, Path], Any] = WeakValueDictionary()
_LOADING = threading.Lock()


def shared[T](load: Callable[[Path], T], folder: Path) -> T:
    """Return weights, loading them unless somebody holds them already. This blocks."""
    with _LOADING:
        weights: T = _LOADED.get((load, folder)) or load(folder)
        _LOADED[load, folder] = weights
        return weights


@callback
def async_keep_for_reload(hass: HomeAssistant, weights: object) -> None:
    """Hold weights a little longer: each new copy leaves the process larger."""

    @callback
    def let_go(_now: datetime, _held: object = weights) -> None:
        pass

    async_call_later(hass, _RELOAD_SECONDS, HassJob(let_go, cancel_on_shutdown=True))
