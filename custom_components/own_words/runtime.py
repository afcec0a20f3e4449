"""What a loaded entry holds."""

from dataclasses import dataclass

from homeassistant.config_entries import ConfigEntry

from .provider.server import Server
from .runs import Runs
from .teaching.profile import Profile
from .teaching.wakes import Wakes


@dataclass(slots=True)
class Runtime:
    """One person's profile and the two doors onto it."""

    profile: Profile
    runs: Runs
    wakes: Wakes
    server: Server | None = None

    async def async_close(self) -> None:
        """Stop listening, then let the profile save what it was about to learn."""
        self.runs.async_close()
        if self.server is not None:
            await self.server.async_stop()
        await self.profile.async_stop()
        self.wakes.close()


type OwnWordsEntry = ConfigEntry[Runtime]
