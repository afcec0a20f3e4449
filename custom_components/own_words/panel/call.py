"""The one way to declare a websocket command, so that none lacks the access check."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass
from typing import Any

import probatio
from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.const import WebSocketCommandHandler
from homeassistant.components.websocket_api.decorators import (
    async_response,
    websocket_command,
)
from homeassistant.core import Context, HomeAssistant

from ..engine.frame import Frame
from ..teaching.profile import Profile
from .desk import EXPLAINED, Desk, desk_for, explanation

type Json = dict[str, Any]

FRAME = probatio.All({str: str}, probatio.Length(min=1, max=32), probatio.Coerce(Frame))


@dataclass(frozen=True, slots=True)
class Call:
    """A command from a user who may use the desk."""

    desk: Desk
    connection: ActiveConnection
    message: Json

    @property
    def profile(self) -> Profile:
        """Return the profile that it is about."""
        return self.desk.profile

    @property
    def context(self) -> Context:
        """Return a context with the caller's user."""
        return self.connection.context(self.message)

    def __getitem__(self, field: str) -> Any:  # noqa: ANN401
        return self.message[field]


def command(
    name: str, **fields: object
) -> Callable[[Callable[[Call], Awaitable[Json | None]]], WebSocketCommandHandler]:
    """Declare own_words/NAME. Every field is required, and so is the entry's id."""
    schema: Any = {
        probatio.Required(field): kind
        for field, kind in {"entry_id": str, **fields}.items()
    }

    def declare(
        answer: Callable[[Call], Awaitable[Json | None]],
    ) -> WebSocketCommandHandler:
        async def handle(
            hass: HomeAssistant, connection: ActiveConnection, message: Json
        ) -> None:
            desk = desk_for(hass, connection.user, message["entry_id"])
            try:
                result = await answer(Call(desk, connection, message))
            except EXPLAINED as error:
                connection.send_error(message["id"], *explanation(error))
            else:
                connection.send_result(message["id"], result)

        declared = websocket_command({"type": f"own_words/{name}", **schema})
        return declared(async_response(handle))

    return declare


def worded(profile: Profile, frame: Frame) -> Mapping[str, object]:
    """Return a frame as the page takes it."""
    return {"frame": dict(frame), "label": profile.describe(frame)}
