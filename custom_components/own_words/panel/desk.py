"""What the panel keeps for one profile, and who may use it."""

import io
from dataclasses import dataclass

from homeassistant.auth.models import User
from homeassistant.auth.permissions.const import POLICY_CONTROL
from homeassistant.core import HomeAssistant, callback
from homeassistant.exceptions import Unauthorized
from homeassistant.helpers.dispatcher import async_dispatcher_send
from homeassistant.util.hass_dict import HassKey

from ..expiring import Expiring
from ..runtime import Runtime
from ..teaching.archive import Archive
from ..teaching.exchange import Happening
from ..teaching.journal import Journal
from ..teaching.lesson import Lesson
from ..teaching.library import UNDO_SECONDS
from ..teaching.objection import ObjectionError
from ..teaching.progress import Progress
from ..teaching.reliability import Reliability

DESKS: HassKey[dict[str, Desk]] = HassKey("own_words_desks")

EXPLAINED = (ObjectionError, ValueError, OSError)
"""The errors that the page has a message for."""


class RefusalError(ValueError):
    """The arguments are the key of a message in the page's strings, and a detail."""


@dataclass(frozen=True, slots=True)
class Upload:
    """An archive that waits for its devices to be matched."""

    token: str
    file: io.RawIOBase
    archive: Archive


def change_signal(entry_id: str) -> str:
    """Return the signal that tells open pages to ask again."""
    return f"own_words_panel_{entry_id}"


class Desk:
    """It lives as long as its profile runs."""

    def __init__(self, runtime: Runtime) -> None:
        self.profile, self.wakes = runtime.profile, runtime.wakes
        self.hass = self.profile.hass
        self.journal = Journal(self.profile.person, self.changed)
        self.reliability = Reliability(self.profile.person, self.changed)
        self.progress = Progress(self.hass, self.profile.entry_id)
        self.upload: Upload | None = None
        self.reassigned: Expiring[str, Lesson] = Expiring(UNDO_SECONDS, 100)
        """Lessons as they were, for undo."""

    def admits(self, user: User) -> bool:
        """Return whether a user may see, hear and change this profile."""
        return user.is_admin or user.id in self.profile.settings.linked_users

    @callback
    def changed(self) -> None:
        """Tell open pages to ask again. The signal itself says nothing."""
        async_dispatcher_send(self.hass, change_signal(self.profile.entry_id))

    def note(self, happening: Happening) -> None:
        """Take something that happened to the profile."""
        self.progress.note(happening)
        self.journal.note(happening)

    def drop_upload(self, token: str | None = None) -> None:
        """Delete the waiting archive; with a token, only if it is that one."""
        if self.upload and token in {None, self.upload.token}:
            self.hass.async_add_executor_job(self.upload.file.close)
            self.upload = None

    async def async_close(self) -> None:
        """Forget what was heard, and save the counts."""
        del self.hass.data[DESKS][self.profile.entry_id]
        self.drop_upload()
        self.reassigned.clear()
        self.journal.remove(*self.journal.entries)
        await self.reliability.async_close()
        await self.progress.async_close()


def desk_for(hass: HomeAssistant, user: User, entry_id: str) -> Desk:
    """Return a desk. A stranger cannot tell a closed profile from none."""
    desk = hass.data[DESKS].get(entry_id)
    if desk is None or not desk.admits(user):
        raise Unauthorized
    return desk


def require_control(user: User) -> None:
    """Refuse a user who could otherwise teach a satellite what they may not do."""
    if not user.permissions.access_all_entities(POLICY_CONTROL):
        raise RefusalError("read_only", "")


def explanation(error: Exception) -> tuple[str, str]:
    """Return the key of the message for an error, and its detail."""
    if isinstance(error, ObjectionError):
        return f"exceptions.{error.translation_key}", error.detail
    match error.args:
        case (str(key), str(detail)) if isinstance(error, ValueError):
            return key, detail
    return "disk" if isinstance(error, OSError) else "unknown", str(error)
