"""A real instance with Home Assistant's demo devices, and no speech model."""

from dataclasses import dataclass, field
from datetime import timedelta
from importlib import import_module
from unittest.mock import patch

import pytest
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import Context, HomeAssistant
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util
from pytest_homeassistant_custom_component.common import (
    MockConfigEntry,
    MockEntityPlatform,
)

from custom_components.own_words.home.actor import Actor
from custom_components.own_words.home.change import net_changes
from custom_components.own_words.home.frames import command
from custom_components.own_words.home.safety import Guard
from custom_components.own_words.home.targets import key_of
from custom_components.own_words.home.watcher import Watcher
from custom_components.own_words.home.wording import Wording


@dataclass
class Bench:
    hass: HomeAssistant
    user_id: str
    changes: list = field(default_factory=list)
    essential: set = field(default_factory=set)
    allowed: set = field(default_factory=set)
    no_confirmation: set = field(default_factory=set)
    taught: set = field(default_factory=set)
    programs: set = field(default_factory=set)
    skipped: timedelta = timedelta()

    def __post_init__(self):
        self.watcher = Watcher(
            self.hass, self.changes.append, self.programs.__contains__
        )
        self.watcher.start()
        self.guard = Guard(
            self.hass,
            self.essential,
            self.allowed,
            self.no_confirmation,
            self.taught.__contains__,
        )
        self.actor = Actor(self.hass, self.watcher, self.guard)
        self.wording = Wording.load(self.hass, "en")

    def now(self):
        return (dt_util.utcnow() + self.skipped).timestamp()

    def skip(self, seconds):
        self.skipped += timedelta(seconds=seconds)

    async def demo(self, *domains):
        entry = MockConfigEntry(domain="demo")
        entry.add_to_hass(self.hass)
        for domain in domains:
            entities = []
            module = import_module(f"homeassistant.components.demo.{domain}")
            await module.async_setup_entry(self.hass, entry, entities.extend)
            await self.set_up(domain, [])
            platform = MockEntityPlatform(
                self.hass, domain=domain, platform_name="demo"
            )
            platform.config_entry = entry
            await platform.async_add_entities(entities)
        self.expose(*self.hass.states.async_entity_ids())

    async def set_up(self, domain, config):
        assert await async_setup_component(self.hass, domain, {domain: config})
        await self.hass.async_block_till_done()
        self.expose(*self.hass.states.async_entity_ids())

    async def group(self, domain, name, members):
        options = {"group_type": domain, "name": name, "entities": members}
        entry = MockConfigEntry(domain="group", title=name, options=options)
        entry.add_to_hass(self.hass)
        assert await self.hass.config_entries.async_setup(entry.entry_id)
        await self.hass.async_block_till_done()
        self.expose(*self.hass.states.async_entity_ids())

    def expose(self, *entity_ids, exposed=True):
        for entity_id in entity_ids:
            async_expose_entity(self.hass, "conversation", entity_id, exposed)

    async def call(self, action, *, context=None, **data):
        """Call a service, as a dashboard unless another context is given."""
        await self.hass.services.async_call(
            *action.split("."),
            data,
            blocking=True,
            context=context or Context(user_id=self.user_id),
        )
        await self.hass.async_block_till_done()

    def report(self, entity_id, state, *, context=None, **attributes):
        """Have a device report a state, as after a press of its own switch."""
        self.hass.states.async_set(entity_id, state, attributes, context=context)
        self.expose(entity_id)

    def frame(self, action, entity_id, value=None):
        return command(action, key_of(self.hass, entity_id), value)

    async def perform(self, frame, *, confirmed=False, context=None):
        deed = await self.actor.async_perform(
            frame, context or Context(user_id=self.user_id), confirmed=confirmed
        )
        await self.hass.async_block_till_done()
        return deed

    def shown(self):
        """Return in words, and forget, what the changes so far add up to."""
        net = net_changes(self.changes)
        self.changes.clear()
        return [self.wording.describe(change.frame) for change in net]


@pytest.fixture
async def bench(hass, hass_admin_user):
    assert await async_setup_component(hass, "homeassistant", {})
    bench = Bench(hass, hass_admin_user.id)
    with patch("custom_components.own_words.home.clock.now", bench.now):
        yield bench
