"""Commands for importing and erasing. The files themselves go through views.py."""

from dataclasses import replace

from ..teaching.archive import Device
from ..teaching.moving import candidates, keys_of, likely_match, moved, stand_in
from .call import Call, Json, command
from .desk import Desk, RefusalError, Upload, require_control


def plan_for(desk: Desk, upload: Upload) -> Json:
    """Say what an archive holds, and which devices here its devices seem to be."""
    archive, devices = upload.archive, _devices(upload)
    names = {
        kind: candidates(desk.hass, kind) for kind in {d.kind for d in devices.values()}
    }
    here = desk.profile.library.lessons
    return {
        "token": upload.token,
        "person": archive.person,
        "lessons": len(archive.lessons),
        "known": sum(lesson.id in here for lesson in archive.lessons),
        "candidates": names,
        "devices": [
            {
                "key": key,
                "name": device.name,
                "kind": device.kind,
                "match": likely_match(key, device, names[device.kind]),
            }
            for key, device in devices.items()
        ],
    }


@command("import", token=str, devices={str: str})
async def _import(call: Call) -> Json:
    """Add an uploaded archive. The lessons of a device with no match are kept idle."""
    require_control(call.connection.user)
    desk, upload, hass = call.desk, call.desk.upload, call.desk.hass
    if upload is None or upload.token != call["token"]:
        raise RefusalError("upload_gone", "")
    devices, chosen = _devices(upload), call["devices"]
    names = {
        kind: candidates(hass, kind) for kind in {d.kind for d in devices.values()}
    }
    keys = {key: stand_in(hass, key) for key in keys_of(upload.archive.lessons)}
    for key, ours in chosen.items():
        if key not in devices or ours not in names[devices[key].kind]:
            raise RefusalError("bad_match", "")
        keys[key] = ours
    archive, desk.upload = upload.archive, None
    try:
        added = await call.profile.library.async_import(
            (replace(moved(one, keys), area_id=None), archive.samples(one.id))
            for one in archive.lessons
        )
    finally:
        await hass.async_add_executor_job(upload.file.close)
    return {"added": added}


@command("cancel_import", token=str)
async def _cancel_import(call: Call) -> None:
    call.desk.drop_upload(call["token"])


@command("erase")
async def _erase(call: Call) -> None:
    require_control(call.connection.user)
    desk = call.desk
    desk.drop_upload()
    desk.wakes.close()
    desk.reassigned.clear()
    desk.journal.remove(*desk.journal.entries)
    # Or the next switch, or a use falling due, would store a lesson afresh.
    for station in call.profile.reception.stations.values():
        station.dialogue.interrupt()
        station.dialogue.last = None
    await call.profile.library.async_erase()
    await desk.progress.async_erase()


def _devices(upload: Upload) -> dict[str, Device]:
    used = keys_of(upload.archive.lessons)
    return {key: one for key, one in upload.archive.devices.items() if key in used}


ALL = [_import, _cancel_import, _erase]
