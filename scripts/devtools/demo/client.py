"""Talks to the demo's Home Assistant as its web page does."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from typing import Any

import aiohttp

type Json = Any

_PATIENCE_SECONDS = 90
_POLL_SECONDS = 0.1


class MissError(Exception):
    """Something that should have happened did not."""


async def eventually[T](what: str, probe: Callable[[], Awaitable[T | None]]) -> T:
    """Return probe's first true answer, or report what never came."""
    try:
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not (answer := await probe()):  # noqa: ASYNC110
                await asyncio.sleep(_POLL_SECONDS)
    except TimeoutError as error:
        raise MissError(f"Gave up waiting for {what}.") from error
    return answer


class Client:
    """One administrator's requests."""

    def __init__(self, session: aiohttp.ClientSession, url: str) -> None:
        self._session = session
        self._url = url
        self._token = ""
        self.login = "", ""

    async def make_owner(self, username: str, password: str) -> None:
        """Create the first user, and be that user from now on."""
        client_id = f"{self._url}/"
        login = {"username": username, "password": password, "name": "Demo"}
        created = await self.post(
            "/api/onboarding/users", {**login, "client_id": client_id, "language": "en"}
        )
        grant = {"grant_type": "authorization_code", "code": created["auth_code"]}
        tokens = await self._request(
            "POST", "/auth/token", data={**grant, "client_id": client_id}
        )
        self._token = tokens["access_token"]
        self.login = username, password

    async def get(self, path: str) -> Json:
        """Read from the REST API."""
        return await self._request("GET", path)

    async def post(self, path: str, body: Json) -> Json:
        """Write to the REST API."""
        return await self._request("POST", path, json=body)

    @asynccontextmanager
    async def socket(self) -> AsyncIterator[aiohttp.ClientWebSocketResponse]:
        """Open a websocket and log in."""
        async with self._session.ws_connect(f"{self._url}/api/websocket") as socket:
            await socket.receive_json()
            await socket.send_json({"type": "auth", "access_token": self._token})
            await socket.receive_json()
            yield socket

    async def command(self, kind: str, **fields: Json) -> Json:
        """Run one websocket command and return its result."""
        async with self.socket() as socket:
            await socket.send_json({"id": 1, "type": kind, **fields})
            answer = await socket.receive_json()
        if not answer["success"]:
            raise MissError(f"{kind} failed: {answer['error']['message']}")
        return answer["result"]

    async def run_flow(self, handler: str, *answers: Json) -> None:
        """Add an integration, filling in its forms in order."""
        flows = "/api/config/config_entries/flow"
        step = await self.post(flows, {"handler": handler})
        for answer in answers:
            flow = f"{flows}/{step['flow_id']}"
            step = await self.post(flow, answer)
            while step["type"] in {"progress", "progress_done"}:
                await asyncio.sleep(_POLL_SECONDS)
                step = await self.get(flow)
        if step["type"] != "create_entry":
            raise MissError(f"Setting up {handler} stopped at {step}")

    async def state(self, entity_id: str) -> Json:
        """Return an entity's state and attributes."""
        return await self.get(f"/api/states/{entity_id}")

    async def until_state(self, prefix: str, wanted: str) -> str:
        """Wait for an entity whose id starts so to be in a state, and return its id."""

        async def find() -> str | None:
            for state in await self.get("/api/states"):
                if state["entity_id"].startswith(prefix) and state["state"] == wanted:
                    return str(state["entity_id"])
            return None

        return await eventually(f"{prefix} to be {wanted}", find)

    async def _request(self, method: str, path: str, **body: Json) -> Json:
        headers = {"Authorization": f"Bearer {self._token}"} if self._token else {}
        async with self._session.request(
            method, self._url + path, headers=headers, raise_for_status=True, **body
        ) as response:
            return await response.json()
