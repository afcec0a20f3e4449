"""Commands for opening the page and choosing what to teach."""

from homeassistant.components.websocket_api.connection import ActiveConnection
from homeassistant.components.websocket_api.decorators import websocket_command
from homeassistant.core import HomeAssistant, State, callback
from homeassistant.helpers.dispatcher import async_dispatcher_connect

from ..engine.example import Trust
from ..home.abilities import DOMAINS, Ability, abilities_of, toggled
from ..home.frames import LESS, MEANINGS, MORE, TARGET, TOGGLE, WAKE
from ..home.frames import command as device_command
from ..home.targets import area_of, is_exposed, key_of, place_name, states_of
from ..home.values import Colour, Level
from ..teaching.coaching import async_checked
from ..teaching.curriculum import async_next_lesson
from ..teaching.wakes import TAKES_WANTED
from .call import FRAME, Call, Json, command, worded
from .desk import DESKS, change_signal

_COLOURS = ("0,100", "30,100", "60,100", "120,100", "240,100", "280,100", "0,0")


@websocket_command({"type": "own_words/profiles"})
@callback
def _profiles(hass: HomeAssistant, connection: ActiveConnection, message: Json) -> None:
    """List the profiles that this user may open."""
    profiles = [
        {
            "entry_id": entry_id,
            "name": desk.profile.name,
            "ready": desk.profile.ready,
            "learning": desk.profile.learning,
            "problems": list(desk.profile.problems),
            "lessons": len(desk.profile.library.lessons),
            "waiting": desk.profile.library.waiting,
        }
        for entry_id, desk in hass.data[DESKS].items()
        if desk.admits(connection.user)
    ]
    connection.send_result(message["id"], profiles)


@command("subscribe")
async def _subscribe(call: Call) -> None:
    """Send an empty event at each change, so that access is checked on every read."""

    @callback
    def tell() -> None:
        call.connection.send_event(call["id"], {})

    call.connection.subscriptions[call["id"]] = async_dispatcher_connect(
        call.desk.hass, change_signal(call["entry_id"]), tell
    )


@command("house")
async def _house(call: Call) -> Json:
    hass = call.desk.hass

    def listed(state: State) -> Json:
        area_id = area_of(hass, state.entity_id)
        room = place_name(hass, "area", area_id) if area_id else None
        return {"entity_id": state.entity_id, "name": state.name, "room": room}

    return {
        "devices": [
            listed(state)
            for state in hass.states.async_all(DOMAINS)
            if is_exposed(hass, state.entity_id)
        ],
        "words": [
            worded(call.profile, one) for one in MEANINGS.values() if one != WAKE
        ],
    }


@command("abilities", entity_id=str)
async def _abilities(call: Call) -> Json:
    """List what a device can do. Some values have to be typed."""
    hass, choices = call.desk.hass, []
    key = key_of(hass, call["entity_id"])
    for state in states_of(hass, key):
        for ability in abilities_of(state.domain):
            for value in _values(ability, state):
                if ability.suits(state, value):
                    frame = device_command(ability.action, key, value)
                    choices.append(worded(call.profile, frame))
            if isinstance(ability.value, Level):
                takes_any = ability.suits(state, MORE)
            else:
                takes_any = ability.traceless and ability.value is not None
            if takes_any:
                frame = device_command(ability.action, key, "…")
                choices.append({**worded(call.profile, frame), "needs_value": True})
        if toggled(state):
            choices.append(worded(call.profile, device_command(TOGGLE, key)))
    return {"choices": choices}


@command("prompt", frame=FRAME)
async def _prompt(call: Call) -> Json:
    """Check a meaning, and say what it is about, so that no words need be shown."""
    profile = call.profile
    frame = await async_checked(profile, call["frame"])
    states = states_of(profile.hass, frame.get(TARGET, "")) if TARGET in frame else []
    prompt = {
        **worded(profile, frame),
        "takes": len(profile.library.lessons_for(frame, Trust.TAUGHT)),
        "device": ", ".join(state.name for state in states),
        "domain": states[0].domain if states else None,
    }
    if frame == WAKE:
        review = await call.desk.wakes.async_review()
        prompt["wake"] = {
            "wanted": TAKES_WANTED,
            "concerns": review.concerns,
            "like": profile.describe(review.like) if review.like else None,
        }
    return prompt


@command("next", skipped=[FRAME])
async def _next(call: Call) -> Json:
    suggestion = await async_next_lesson(call.profile.person, set(call["skipped"]))
    if suggestion is None:
        return {"frame": None}
    return {**worded(call.profile, suggestion.frame), "unlocks": suggestion.unlocks}


def _values(ability: Ability, state: State) -> list[str | None]:
    if ability.value is None:
        return [None]
    if isinstance(ability.value, Level):
        return [MORE, LESS]
    if isinstance(ability.value, Colour):
        return list(_COLOURS)
    return list(state.attributes.get(ability.value.options or "") or ())


ALL = [_profiles, _subscribe, _house, _abilities, _prompt, _next]
