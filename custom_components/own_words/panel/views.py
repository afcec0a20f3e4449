"""Recordings and archives over HTTP. Each view needs a login, and access."""

import asyncio
import io
import secrets
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable
from functools import partial
from http import HTTPStatus
from pathlib import Path
from typing import cast

import probatio
from aiohttp import web
from homeassistant.components.http.const import KEY_HASS_USER
from homeassistant.core import HassJob, HomeAssistant, callback
from homeassistant.helpers.event import async_call_later
from homeassistant.helpers.http import KEY_HASS, HomeAssistantView
from homeassistant.util.json import json_loads

from ..teaching import archive
from ..teaching.moving import device_for, keys_of
from ..teaching.store import to_wav
from .audio import MOST_FILE_BYTES, Stream, decode
from .call import FRAME
from .data import plan_for
from .desk import (
    EXPLAINED,
    Desk,
    RefusalError,
    Upload,
    desk_for,
    explanation,
    require_control,
)
from .takes import async_prepare, async_take

UPLOAD_SECONDS = 3600

_CHUNK_BYTES = 1 << 20
_PRIVATE = {"Cache-Control": "no-store"}

type _Answer = Callable[[Desk, web.Request], Awaitable[web.StreamResponse]]


class _View(HomeAssistantView):
    """The one way to declare a view, so that none lacks the access check."""

    def __init__(self, method: str, path: str, answer: _Answer) -> None:
        self.method = method
        self.url = f"/api/own_words/{{entry_id}}/{path}"
        self.name = f"api:own_words:{path.partition('/')[0]}"
        self._answer = answer
        setattr(self, method, self._handle)

    async def _handle(
        self, request: web.Request, entry_id: str, **_path: str
    ) -> web.StreamResponse:
        desk = desk_for(request.app[KEY_HASS], request[KEY_HASS_USER], entry_id)
        try:
            return await self._answer(desk, request)
        except EXPLAINED as error:
            code, message = explanation(error)
            return self.json({"code": code, "message": message}, HTTPStatus.BAD_REQUEST)


async def _recording(desk: Desk, request: web.Request) -> web.Response:
    """Serve a lesson, a try from Heard, or a wake."""
    wanted, library = request.match_info["id"], desk.profile.library
    if wanted in library.lessons:
        samples = await desk.hass.async_add_executor_job(library.store.samples, wanted)
    elif (one := desk.journal.find_try(wanted)) and one.speech:
        samples = one.speech.samples
    elif wake := next((w for w in desk.wakes.recent() if w.id == wanted), None):
        samples = wake.samples
    else:
        raise RefusalError("gone", "")
    return web.Response(
        body=to_wav(samples), content_type="audio/wav", headers=_PRIVATE
    )


async def _take(desk: Desk, request: web.Request) -> web.Response:
    """Take an uploaded recording, as a lesson if a frame is given."""
    try:
        meaning = probatio.Schema(probatio.Any(None, FRAME))(
            json_loads(request.query.get("frame", "null"))
        )
    except probatio.Invalid as error:
        raise ValueError("That is not a meaning") from error
    frame = await async_prepare(desk.profile, request[KEY_HASS_USER], meaning)
    data = b"".join(
        [c async for c in _body(request, MOST_FILE_BYTES, "audio_too_long")]
    )
    stream = Stream()
    stream.feed(await desk.hass.async_add_executor_job(decode, data))
    stream.feed(b"")
    context = HomeAssistantView.context(request)
    return HomeAssistantView.json(
        await async_take(desk.profile, stream, frame, context)
    )


async def _export(desk: Desk, request: web.Request) -> web.StreamResponse:
    hass, profile, on_disk = desk.hass, desk.profile, desk.hass.async_add_executor_job
    lessons = list(profile.library.lessons.values())
    devices = {key: one for key in keys_of(lessons) if (one := device_for(hass, key))}
    file = await on_disk(_scratch_file, hass)
    try:
        skipped = await on_disk(
            archive.write_archive,
            cast("io.FileIO", file),
            profile.name,
            lessons,
            devices,
            profile.library.store.samples,
        )
        response = web.StreamResponse(headers={**_PRIVATE, "X-Skipped": str(skipped)})
        response.content_type = "application/zip"
        response.content_length = await on_disk(file.seek, 0, io.SEEK_END)
        await response.prepare(request)
        await on_disk(file.seek, 0)
        while chunk := await on_disk(file.read, _CHUNK_BYTES):
            await response.write(chunk)
    finally:
        await asyncio.shield(on_disk(file.close))
    return response


async def _upload(desk: Desk, request: web.Request) -> web.Response:
    """Check an archive, and keep it while its devices are matched."""
    require_control(request[KEY_HASS_USER])
    hass, on_disk = desk.hass, desk.hass.async_add_executor_job
    file = await on_disk(_scratch_file, hass)
    try:
        async for chunk in _body(request, archive.MOST_BYTES, "too_large"):
            await on_disk(file.write, chunk)
        upload = Upload(
            secrets.token_hex(8), file, await on_disk(archive.Archive, file)
        )
    except BaseException:
        on_disk(file.close)
        raise
    desk.drop_upload()
    desk.upload = upload
    expire = callback(
        partial(lambda token, _now: desk.drop_upload(token), upload.token)
    )
    async_call_later(hass, UPLOAD_SECONDS, HassJob(expire, cancel_on_shutdown=True))
    return HomeAssistantView.json(plan_for(desk, upload))


async def _body(request: web.Request, most: int, refusal: str) -> AsyncIterator[bytes]:
    if (request.content_length or 0) > most:
        raise RefusalError(refusal, "")
    async for chunk in request.content.iter_chunked(_CHUNK_BYTES):
        if (most := most - len(chunk)) < 0:
            raise RefusalError(refusal, "")
        yield chunk


def _scratch_file(hass: HomeAssistant) -> io.RawIOBase:
    """Open a nameless file, which a kill cannot leave behind. /tmp may be memory."""
    folder = Path(hass.config.cache_path())
    folder.mkdir(parents=True, exist_ok=True)
    return tempfile.TemporaryFile(dir=folder, buffering=0)


VIEWS = [
    _View("get", "recording/{id}", _recording),
    _View("post", "take", _take),
    _View("get", "export", _export),
    _View("post", "upload", _upload),
]
