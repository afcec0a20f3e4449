"""A small house whose devices can be worked as people work them."""

from datetime import timedelta

from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context
from homeassistant.helpers import area_registry as ar
from homeassistant.helpers import device_registry as dr
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.entity_component import DATA_INSTANCES
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from homeassistant.util import slugify
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    MockEntityPlatform,
    MockModule,
    async_fire_time_changed,
    mock_integration,
)

from scripts.devtools.demo.demo_house.devices import SilentVoice, furniture

from .satellite import AssistantSelect, Satellite


class House:
    def __init__(self, hass, clock, user):
        self.hass = hass
        self.user = user
        self.office = Satellite("Office")
        self.kitchen = Satellite("Kitchen")
        self.voice = SilentVoice("Silent voice")
        self._clock = clock
        self._entries = {}

    async def build(self):
        hass = self.hass
        hass.config.internal_url = "http://127.0.0.1:8123"
        helpers = {"input_boolean": {"guest_mode": {"name": "Guest mode"}}}
        for domain in ("homeassistant", "assist_pipeline", "input_boolean"):
            assert await async_setup_component(hass, domain, helpers)
        async_expose_entity(hass, "conversation", "input_boolean.guest_mode", True)
        for _domain, area, device in furniture():
            await self.add(device, area=area)
        await self.add(self.voice, expose=False)
        for satellite in (self.office, self.kitchen):
            await self.add_satellite(satellite, area=satellite.name)

    async def add(self, entity, *, area=None, expose=True, iot_class="local_push"):
        """Add any entity, from an integration of that class, and return its id."""
        hass = self.hass
        domain = _domain_of(entity)
        assert await async_setup_component(hass, domain, {})
        entry = self._entry(iot_class)
        platform = MockEntityPlatform(hass, domain=domain, platform_name=entry.domain)
        platform.config_entry = entry
        if entity.unique_id is None:
            entity._attr_unique_id = slugify(entity.name)  # noqa: SLF001
        await platform.async_add_entities([entity])
        if area:
            er.async_get(hass).async_update_entity(
                entity.entity_id, area_id=self._area_id(area)
            )
        async_expose_entity(hass, "conversation", entity.entity_id, expose)
        return entity.entity_id

    async def add_satellite(self, satellite, *, area):
        """Add a satellite as a device in an area, with its choice of assistant."""
        satellite.select = AssistantSelect(self.hass, "house", satellite.unique_id)
        devices = dr.async_get(self.hass)
        device = devices.async_get_or_create(
            config_entry_id=self._entry("local_push").entry_id,
            identifiers={("house", satellite.unique_id)},
            name=f"{satellite.name} satellite",
        )
        devices.async_update_device(device.id, area_id=self._area_id(area))
        for entity in (satellite.select, satellite):
            entity_id = await self.add(entity, expose=False)
            er.async_get(self.hass).async_update_entity(entity_id, device_id=device.id)

    def entity(self, entity_id):
        domain = entity_id.partition(".")[0]
        return self.hass.data[DATA_INSTANCES][domain].get_entity(entity_id)

    def state(self, entity_id):
        return self.hass.states.get(entity_id).state

    async def wall(self, entity_id, method, **arguments):
        """Work a device at the wall: no service call and no context of its own."""
        await getattr(self.entity(entity_id), f"async_{method}")(**arguments)
        await self.settle()

    async def dashboard(self, entity_id, service, **data):
        await self.hass.services.async_call(
            entity_id.partition(".")[0],
            service,
            {"entity_id": entity_id, **data},
            blocking=True,
            context=Context(user_id=self.user.id),
        )
        await self.settle()

    async def switch_off_later(self, *entity_ids):
        """Switch devices off, too late for that to teach or correct anything."""
        await self.wait(60)
        for entity_id in entity_ids:
            await self.wall(entity_id, "turn_off")
        await self.wait(10)

    async def wait(self, seconds):
        """Move every clock on, a second at a time through the last minute."""
        while seconds > 0:
            step = min(seconds, max(1, seconds - 60))
            seconds -= step
            self._clock.move_to(dt_util.utcnow() + timedelta(seconds=step))
            async_fire_time_changed(self.hass)
            await self.settle()

    async def settle(self):
        await self.hass.async_block_till_done()

    def _area_id(self, name):
        return ar.async_get(self.hass).async_get_or_create(name).id

    def _entry(self, iot_class):
        if iot_class not in self._entries:
            domain = f"house_{iot_class}"
            module = MockModule(domain, partial_manifest={"iot_class": iot_class})
            mock_integration(self.hass, module)
            self._entries[iot_class] = MockConfigEntry(domain=domain)
            self._entries[iot_class].add_to_hass(self.hass)
        return self._entries[iot_class]


def _domain_of(entity):
    """Return the platform whose base class an entity has, such as "light"."""
    modules = [cls.__module__.split(".") for cls in type(entity).__mro__]
    return [path[2] for path in modules if path[:2] == ["homeassistant", "components"]][
        -1
    ]
