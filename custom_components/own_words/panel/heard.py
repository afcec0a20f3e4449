"""Commands for what was heard lately."""

from ..engine.decision import Decision
from ..teaching.coaching import NeedsYesError, async_checked, async_explain
from ..teaching.journal import Entry
from ..teaching.profile import Profile
from .call import FRAME, Call, Json, command, worded
from .desk import RefusalError, require_control


def decided(profile: Profile, decision: Decision) -> Json:
    """Return a decision as the page takes it."""
    return {
        "verdict": decision.verdict,
        "reason": decision.reason,
        "guesses": [
            {
                **worded(profile, one.frame),
                "confidence": float(one.confidence),
                "source": one.source,
            }
            for one in decision.guesses
        ],
    }


@command("heard")
async def _heard(call: Call) -> Json:
    profile = call.profile

    def place(satellite_id: str | None) -> str | None:
        state = profile.hass.states.get(satellite_id or "")
        return state.name if state else None

    return {
        "entries": [
            {
                **decided(profile, entry.last.decision),
                "id": entry.id,
                "time": entry.last.time,
                "satellite": place(entry.satellite_id),
                "recordings": [one.id for one in entry.tries if one.speech],
                "outcomes": {
                    kind.value: worded(profile, frame)
                    for kind, frame in entry.last.outcomes.items()
                },
            }
            for entry in reversed(call.desk.journal.entries)
        ],
        "wakes": [
            {"id": wake.id, "time": wake.time, "satellite": place(wake.satellite_id)}
            for wake in call.desk.wakes.recent()
        ],
    }


@command("explain", heard_id=str, frame=FRAME, carry_out=bool, confirmed=bool)
async def _explain(call: Call) -> Json:
    require_control(call.connection.user)
    entry = _entry(call)
    guesses = [guess.frame for guess in entry.last.decision.guesses]
    frame = await async_checked(call.profile, call["frame"], guesses)
    try:
        reply = await async_explain(
            call.profile,
            entry,
            frame,
            call.context,
            carry_out=call["carry_out"],
            confirmed=call["confirmed"],
        )
    except NeedsYesError:
        return {"needs_yes": True, **worded(call.profile, frame)}
    return {"reply": reply.text, "failed": reply.failed, **worded(call.profile, frame)}


@command("dismiss", heard_id=str)
async def _dismiss(call: Call) -> None:
    call.desk.journal.remove(_entry(call))


@command("not_me", wake_id=str)
async def _not_me(call: Call) -> None:
    require_control(call.connection.user)
    await call.desk.wakes.async_refute(call["wake_id"])


def _entry(call: Call) -> Entry:
    if (entry := call.desk.journal.find(call["heard_id"])) is None:
        raise RefusalError("gone", "")
    return entry


ALL = [_heard, _explain, _dismiss, _not_me]
