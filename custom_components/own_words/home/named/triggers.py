"""Finds what the automations behind a sentence trigger can work."""

from collections.abc import Collection, Iterator

from homeassistant.components import automation
from homeassistant.core import HomeAssistant

from ..targets import selected_by


def worked_by_triggers(
    hass: HomeAssistant, patterns: Collection[str]
) -> frozenset[str]:
    """Return the entities mentioned by each automation that has such a sentence."""
    component = hass.data.get(automation.DATA_COMPONENT)
    worked: set[str] = set()
    for entity in component.entities if component else ():
        texts = set(_texts(entity.raw_config))
        if texts.isdisjoint(patterns):
            continue
        # A script called by its own action, such as script.leave, is only a text.
        worked |= texts.intersection(hass.states.async_entity_ids("script"))
        worked |= selected_by(
            hass,
            {
                "entity_id": list(entity.referenced_entities),
                "device_id": list(entity.referenced_devices),
                "area_id": list(entity.referenced_areas),
                "floor_id": list(entity.referenced_floors),
                "label_id": list(entity.referenced_labels),
            },
        )
    return frozenset(worked)


def _texts(config: object) -> Iterator[str]:
    match config:
        case str():
            yield config
        case dict():
            yield from _texts(list(config.values()))
        case list():
            for item in config:
                yield from _texts(item)
