"""A profile's Wyoming port."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import dataclass, field
from ipaddress import ip_address

from wyoming.error import Error
from wyoming.info import Info

from ..teaching.wakes import Wakes
from . import limits
from .claims import Claim, Claims
from .limits import RefusedError
from .session import Session
from .waking import Leftovers
from .wire import Wire

LOOPBACK = "127.0.0.1"
EVERY_INTERFACE = "0.0.0.0"  # noqa: S104

_LOGGER = logging.getLogger(__name__)


@dataclass(slots=True)
class _Group:
    """Clients that share one set of limits."""

    claims: Claims = field(default_factory=Claims)
    leftovers: Leftovers = field(default_factory=Leftovers)
    clients: set[asyncio.Task[None]] = field(default_factory=set)


class Server:
    """Accepts clients, and hangs up on those that pass a limit."""

    def __init__(self, wakes: Wakes, info: Info) -> None:
        self.profile = wakes.profile
        self._wakes = wakes
        self._info = info
        self._local = _Group()
        self._remote = _Group()
        self._listener: asyncio.Server | None = None
        self._is_stopped = False

    async def async_start(self, host: str, port: int) -> int:
        """Listen on a port, or on any free one for 0, and return it."""
        self._listener = await asyncio.start_server(
            self._accept, host, port, limit=limits.HEADER_BYTES
        )
        return int(self._listener.sockets[0].getsockname()[1])

    async def async_stop(self) -> None:
        """Close the port and every connection, and forget what was heard."""
        self._is_stopped = True
        if self._listener is not None:
            self._listener.close()
        for group in (self._local, self._remote):
            for client in group.clients:
                client.cancel()
            await asyncio.gather(*group.clients, return_exceptions=True)
            group.claims.clear()
            group.leftovers.clear()

    def redeem(self, token: str) -> Claim | None:
        """Exchange a token from one of this server's intents for its utterance."""
        return self._local.claims.redeem(token) or self._remote.claims.redeem(token)

    def _accept(
        self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> None:
        wire = Wire(reader, writer)
        peer = writer.get_extra_info("peername")
        if peer is None or self._is_stopped:
            wire.close()
            return
        group = self._local if ip_address(peer[0]).is_loopback else self._remote
        is_admitted = len(group.clients) < limits.CLIENTS
        session = Session(
            wire,
            peer[0],
            self._wakes,
            self._info,
            claims=group.claims,
            leftovers=group.leftovers,
        )
        client = asyncio.create_task(_serve(wire, session if is_admitted else None))
        group.clients.add(client)
        client.add_done_callback(group.clients.discard)
        client.add_done_callback(lambda _client: wire.close())


async def _serve(wire: Wire, session: Session | None) -> None:
    """Run a session, or turn the client away for None, and say why it ended."""
    if session is None:
        error: Error | None = Error(
            f"There are already {limits.CLIENTS} clients", "busy"
        )
    else:
        error = await _run(session)
    if error is not None:
        with suppress(OSError):
            await wire.send(error)


async def _run(session: Session) -> Error | None:
    error = None
    try:
        async with asyncio.timeout(limits.CONNECTION_SECONDS) as lifetime:
            await session.run(lifetime)
    except* RefusedError as refusals:
        refusal = refusals.exceptions[0]
        error = Error(str(refusal), getattr(refusal, "code", None))
    except* TimeoutError:
        error = Error("The connection has been open too long", "too-long")
    except* OSError, asyncio.IncompleteReadError:
        _LOGGER.debug("A Wyoming client left in mid-event")
    except* Exception:
        _LOGGER.exception("Could not serve a Wyoming client")
        error = Error("Own Words could not listen; see Home Assistant's log", "failed")
    return error
