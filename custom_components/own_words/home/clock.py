"""The one clock that the house and the dialogue share."""

from homeassistant.util import dt as dt_util


def now() -> float:
    """Return seconds since the epoch."""
    return dt_util.utcnow().timestamp()
