"""Large things that all profiles share, and that are freed soon after the last."""

import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any
from weakref import WeakValueDictionary

from homeassistant.core import HassJob, HomeAssistant, callback
from homeassistant.helpers.event import async_call_later

_RELOAD_SECONDS = 60

_LOADED: WeakValueDictionary[tuple[object, object], Any] = WeakValueDictionary()
_LOADING = threading.RLock()


def shared[*Ts, T](load: Callable[[*Ts], T], *arguments: *Ts) -> T:
    """Return what a function makes, unless somebody holds it already. This blocks."""
    with _LOADING:
        loaded: T = _LOADED.get((load, arguments)) or load(*arguments)
        _LOADED[load, arguments] = loaded
        return loaded


@callback
def async_keep_for_reload(hass: HomeAssistant, weights: object) -> None:
    """Hold weights a little longer: each new copy leaves the process larger."""

    @callback
    def let_go(_now: datetime, _held: object = weights) -> None:
        pass

    async_call_later(hass, _RELOAD_SECONDS, HassJob(let_go, cancel_on_shutdown=True))
