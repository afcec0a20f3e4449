"""Commands for one take: a lesson if it has a frame, and otherwise practice."""

from collections.abc import Callable
from datetime import datetime

import probatio
from homeassistant.auth.models import User
from homeassistant.components.assist_satellite.const import (
    AssistSatelliteEntityFeature,
)
from homeassistant.core import Context, HassJob, callback
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers.event import async_call_later

from ..engine.frame import Frame
from ..home import clock
from ..teaching import ears
from ..teaching.coaching import async_checked, async_teach_take
from ..teaching.exchange import Caller, Reply, Utterance
from ..teaching.profile import Profile
from .audio import Stream
from .call import FRAME, Call, Json, command
from .desk import RefusalError, explanation, require_control
from .heard import decided

SATELLITE_SECONDS = 300
"""After this long, speech is more likely a real command than the take."""

_MEANING = probatio.Any(None, FRAME)


async def async_prepare(
    profile: Profile, user: User, frame: Frame | None
) -> Frame | None:
    """Refuse, before the person spends their effort, a take that could not be kept."""
    if not profile.ready:
        raise RefusalError("not_ready", "")
    if frame is None:
        return None
    require_control(user)
    return await async_checked(profile, frame)


async def async_take(
    profile: Profile, stream: Stream, frame: Frame | None, context: Context
) -> Json:
    """Listen, for as long as it takes the person to begin, and conclude."""
    use = ears.Use.TRIAL if frame is None else ears.Use.LESSON
    while True:
        utterance = await ears.async_hear(
            profile.person, stream, None, clock.now(), use
        )
        if utterance.sound or stream.is_over or not utterance.ready:
            return await _async_conclude(profile, utterance, frame, Caller(context))


async def _async_conclude(
    profile: Profile, utterance: Utterance, frame: Frame | None, caller: Caller
) -> Json:
    try:
        if utterance.sound is None:
            return {"error": ["no_speech" if utterance.ready else "not_ready", ""]}
        if frame is None:
            return decided(profile, utterance.decision)
        take = await async_teach_take(profile, utterance, frame, caller)
    except OSError as error:
        return {"error": explanation(error)}
    return {
        "lesson_id": take.lesson.id,
        "is_enough": take.is_enough,
        "like": profile.describe(take.like) if take.like else None,
    }


@command(
    "listen", frame=_MEANING, rate=probatio.All(int, probatio.Range(8_000, 192_000))
)
async def _listen(call: Call) -> None:
    """Send the byte that is to begin each message of audio, and later the result."""
    connection = call.connection
    frame = await async_prepare(call.profile, connection.user, call["frame"])
    stream = Stream(call["rate"])
    handler, unregister = connection.async_register_binary_handler(
        lambda _hass, _connection, data: stream.feed(data)
    )

    async def listen() -> None:
        result = await async_take(call.profile, stream, frame, call.context)
        stream.feed(b"")
        connection.send_event(call["id"], result)

    def hang_up() -> None:
        unregister()
        task.cancel()

    task = call.desk.hass.async_create_background_task(listen(), "own_words take")
    connection.subscriptions[call["id"]] = hang_up
    connection.send_event(call["id"], {"handler": handler})


@command("satellites")
async def _satellites(call: Call) -> Json:
    states = call.desk.hass.states.async_all("assist_satellite")
    return {"satellites": [{"entity_id": s.entity_id, "name": s.name} for s in states]}


@command("borrow", frame=_MEANING, satellite_id=str)
async def _borrow(call: Call) -> None:
    """Take the next utterance at a satellite, which then switches nothing."""
    profile, satellite_id = call.profile, call["satellite_id"]
    hass, borrowers = profile.hass, profile.reception.borrowers
    frame = await async_prepare(profile, call.connection.user, call["frame"])
    state = hass.states.get(satellite_id)
    if state is None or state.domain != "assist_satellite":
        raise RefusalError("no_satellite", "")
    if satellite_id in borrowers:
        raise RefusalError("satellite_busy", "")

    async def take(utterance: Utterance) -> Reply:
        give_back()
        caller = Caller(call.context, satellite_id)
        result = await _async_conclude(profile, utterance, frame, caller)
        call.connection.send_event(call["id"], result)
        failed = "error" in result
        return Reply(
            profile.say("cannot_save" if failed else "all_right"), failed=failed
        )

    def give_back() -> None:
        cancel_timer()
        if borrowers.get(satellite_id) is take:
            del borrowers[satellite_id]

    @callback
    def give_up(_now: datetime) -> None:
        give_back()
        call.connection.send_event(call["id"], {"error": ["satellite_silent", ""]})

    borrowers[satellite_id] = take
    cancel_timer: Callable[[], None] = async_call_later(
        hass, SATELLITE_SECONDS, HassJob(give_up, cancel_on_shutdown=True)
    )
    call.connection.subscriptions[call["id"]] = give_back


@command("open_microphone", satellite_id=str)
async def _open_microphone(call: Call) -> Json:
    """Spare the person the wake word, on a satellite that can start listening."""
    state = call.desk.hass.states.get(call["satellite_id"])
    features = state.attributes.get("supported_features", 0) if state else 0
    if not features & AssistSatelliteEntityFeature.START_CONVERSATION:
        return {"opened": False}
    try:
        await call.desk.hass.services.async_call(
            "assist_satellite",
            "start_conversation",
            {
                "entity_id": call["satellite_id"],
                "start_message": call.profile.say("listening"),
            },
            blocking=True,
            context=call.context,
        )
    except HomeAssistantError:
        return {"opened": False}
    return {"opened": True}


ALL = [_listen, _satellites, _borrow, _open_microphone]
