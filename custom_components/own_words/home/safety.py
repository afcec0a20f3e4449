"""The one check on risky things. Every route to a device goes through it."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from enum import IntEnum

from homeassistant.core import HomeAssistant, split_entity_id
from homeassistant.helpers import entity_registry as er

from .reach import reach_of
from .targets import key_of

_RISKY_DOMAINS = frozenset({"alarm_control_panel", "lock", "siren", "valve"})
_RISKY_COVERS = frozenset({"door", "garage", "gate"})
_NEVER_BY_UNDO = frozenset({"unlock", "disarm"})
_SECURING = frozenset({"lock", "close", "off", "arm_away", "arm_home", "arm_night"})


class Clearance(IntEnum):
    """What must happen before a command runs. Higher is stricter."""

    FREE = 0
    NEEDS_YES = 1
    FORBIDDEN = 2


@dataclass(frozen=True)
class Guard:
    """One person's permissions. The collections hold registry ids or entity ids."""

    hass: HomeAssistant
    essential: Collection[str]
    allowed: Collection[str]
    no_confirmation: Collection[str]
    was_taught: Callable[[str], bool]

    def check(self, entity_ids: Iterable[str], *, turns_off: bool) -> Clearance:
        """Return the clearance for working some entities and all that they reach."""
        reached = reach_of(self.hass, entity_ids)
        return max(
            (self._check_one(entity_id, turns_off=turns_off) for entity_id in reached),
            default=Clearance.FREE,
        )

    def reaches_risk(self, entity_ids: Iterable[str]) -> bool:
        """Return whether working some entities would work a risky one."""
        return any(map(self._is_risky, reach_of(self.hass, entity_ids)))

    def may_undo(self, entity_id: str, action: str) -> bool:
        """Return whether an undo, which nobody confirms, may take some action."""
        if action in _NEVER_BY_UNDO:
            return False
        clearance = self.check([entity_id], turns_off=False)
        is_essential = any(
            self._is_in(self.essential, member)
            for member in reach_of(self.hass, [entity_id])
        )
        return clearance is Clearance.FREE or (
            clearance is Clearance.NEEDS_YES
            and action in _SECURING
            and not is_essential
        )

    def _check_one(self, entity_id: str, *, turns_off: bool) -> Clearance:
        if self._is_risky(entity_id):
            if not self._is_in(self.allowed, entity_id):
                return Clearance.FORBIDDEN
            needs_yes = not self._is_in(self.no_confirmation, entity_id)
        else:
            needs_yes = (
                turns_off
                and entity_id.startswith("switch.")
                # Many plugs do not say that they are outlets.
                and self._device_class(entity_id) != "switch"
                and not self.was_taught(key_of(self.hass, entity_id))
            )
        return Clearance.NEEDS_YES if needs_yes else Clearance.FREE

    def _is_risky(self, entity_id: str) -> bool:
        domain = split_entity_id(entity_id)[0]
        return (
            domain in _RISKY_DOMAINS
            or (domain == "cover" and self._device_class(entity_id) in _RISKY_COVERS)
            or self._is_in(self.essential, entity_id)
        )

    def _is_in(self, keys: Collection[str], entity_id: str) -> bool:
        return entity_id in keys or key_of(self.hass, entity_id) in keys

    def _device_class(self, entity_id: str) -> str | None:
        state = self.hass.states.get(entity_id)
        if state and "device_class" in state.attributes:
            return str(state.attributes["device_class"])
        entry = er.async_get(self.hass).async_get(entity_id)
        return (entry.device_class or entry.original_device_class) if entry else None
