import pytest
from homeassistant.components.lock import LockEntity

from scripts.devtools.demo.demo_house.devices import Named


class Lock(Named, LockEntity):
    _attr_is_locked = True

    async def async_unlock(self, **_):
        self._attr_is_locked = False
        self.async_write_ha_state()


@pytest.fixture
async def front_door(house):
    return await house.add(Lock("Front door"), area="Hall")
