"""Picks out what people do by hand from everything that happens in the house."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from homeassistant.auth.permissions.const import POLICY_CONTROL
from homeassistant.const import (
    EVENT_CALL_SERVICE,
    EVENT_STATE_CHANGED,
    STATE_ON,
    STATE_UNAVAILABLE,
    STATE_UNKNOWN,
)
from homeassistant.core import (
    CALLBACK_TYPE,
    Context,
    CoreState,
    Event,
    EventStateChangedData,
    HomeAssistant,
    State,
    callback,
)

from . import clock
from .abilities import DOMAINS, MOVING_STATES
from .calls import Call
from .causes import Agent, Cause, Causes
from .change import Change
from .frames import LESS, MORE, as_number
from .order import Order
from .reading import Move, move_as_obeyed, move_in_change, value_before
from .targets import is_exposed, key_of, members_of, shared_area, with_members

_NO_STATE = frozenset({STATE_UNAVAILABLE, STATE_UNKNOWN})
_RECONNECT_SECONDS = 5
"""How long a device that came back online goes on catching up."""

_SCENE_SECONDS = 5
"""How long a bridge's scene, whose members are unknown, takes to show."""


class Watcher:
    """One for the whole house, so that no profile learns from another's calls."""

    def __init__(
        self,
        hass: HomeAssistant,
        on_change: Callable[[Change], None],
        is_program: Callable[[str], bool],
    ) -> None:
        self._hass = hass
        self._on_change = on_change
        self._causes = Causes(hass, is_program)
        self._seen = {
            state.entity_id: state for state in hass.states.async_all(DOMAINS)
        }
        """The states as of the event in hand. Events queue up, so a call's effect may
        already be in the state machine when the call is announced."""
        self._orders: dict[str, Order] = {}
        self._back_online: dict[str, float] = {}
        self._last_lit: dict[str, State] = {}
        self._last_manual: tuple[str, str] | None = None
        self._scene_until = 0.0

    def start(self) -> list[CALLBACK_TYPE]:
        """Begin to watch, and return the functions that end it."""
        listen = self._hass.bus.async_listen
        return [
            listen("automation_triggered", self._automation_triggered),
            listen("homekit_state_change", self._homekit_used),
            listen(EVENT_CALL_SERVICE, self._called, _is_device_call),
            listen(EVENT_STATE_CHANGED, self._state_changed, _is_device_state),
        ]

    def claim(self, context: Context) -> None:
        """Mark a context as ours, before making calls with it."""
        self._causes.note(context, Cause(Agent.OURSELVES))

    def last_lit(self, entity_id: str) -> State | None:
        """Return how a light was before it last went off."""
        return self._last_lit.get(entity_id)

    @callback
    def _automation_triggered(self, event: Event) -> None:
        source = str(event.data.get("source", ""))
        self._causes.note_automation(event.context, source, clock.now())

    @callback
    def _homekit_used(self, event: Event) -> None:
        self._causes.note(event.context, Cause(Agent.PERSON))

    @callback
    def _called(self, event: Event) -> None:
        time, data = clock.now(), event.data
        cause = self._causes.of_call(event.context)
        call = Call.read(
            self._hass,
            self._seen,
            data["domain"],
            data["service"],
            data["service_data"] or {},
        )
        called = {state.entity_id for state in call.states}
        reached = with_members(self._hass, called)
        agent = cause.agent_at(time)
        self._place_orders(call, reached, Order(agent, event.context.id, None, time))
        if call.domain == "scene" and reached == called:
            self._scene_until = time + _SCENE_SECONDS
        if call.domain == "script" and cause.sequence_began is None:
            cause.sequence_began = time
        is_news = not cause.explained and not called <= cause.covered
        if agent is Agent.PERSON and is_news and (target := call.target(self._hass)):
            cause.explained = call.domain in {"scene", "script"}
            cause.covered |= reached - called
            self._await_obedience(call, target, reached, event.context)

    def _place_orders(self, call: Call, reached: set[str], blank: Order) -> None:
        blank.fade_seconds = as_number(call.data.get("transition")) or 0
        for entity_id in reached:
            if (state := self._seen.get(entity_id)) is None:
                continue
            order = replace(blank)
            earlier = self._orders.get(entity_id)
            if earlier and earlier.context_id == order.context_id:
                order.on_obeyed = earlier.on_obeyed
            if state.domain == call.domain:
                order.move = call.move_for(self._hass, state)
            if order.move and order.move.ability.is_met(state, order.move.value):
                order.met = order.time
            self._orders[entity_id] = order

    def _await_obedience(
        self, call: Call, target: str, reached: set[str], context: Context
    ) -> None:
        """Report a person's call once a device shows that it went through."""
        first, time = call.states[0], clock.now()
        asked = call.move_for(self._hass, first)
        area_id = shared_area(self._hass, (state.entity_id for state in call.states))

        def change_for(move: Move) -> Change:
            before = value_before(move, first)
            frame = move.frame(target)
            return Change(frame, frozenset(reached), time, before, area_id, context.id)

        if asked and (asked.ability.traceless or asked.value in {MORE, LESS}):
            report = self._report_if_permitted(change_for(asked), context)
            self._hass.async_create_task(report)
            return
        orders = [self._orders[state.entity_id] for state in call.states]

        def obeyed(state: State) -> None:
            if move := move_as_obeyed(asked, first, state):
                for order in orders:
                    order.on_obeyed = None
                self._on_change(change_for(move))

        for order in orders:
            order.on_obeyed = obeyed

    async def _report_if_permitted(self, change: Change, context: Context) -> None:
        if context.user_id:
            user = await self._hass.auth.async_get_user(context.user_id)
            if user is None or not all(
                user.permissions.check_entity(entity_id, POLICY_CONTROL)
                for entity_id in change.entity_ids
            ):
                return
        self._on_change(change)

    @callback
    def _state_changed(self, event: Event[EventStateChangedData]) -> None:
        entity_id = event.data["entity_id"]
        old, new = event.data["old_state"], event.data["new_state"]
        if new is None:
            for table in (self._seen, self._orders, self._back_online, self._last_lit):
                table.pop(entity_id, None)
            return
        self._seen[entity_id] = new
        if old is None or new.state in _NO_STATE:
            return
        time = clock.now()
        if old.domain == "light" and old.state == STATE_ON != new.state:
            self._last_lit[entity_id] = old
        if old.state == STATE_UNAVAILABLE and not old.attributes.get("restored"):
            self._back_online[entity_id] = time
        shown = None if old.state in _NO_STATE else move_in_change(old, new)
        order = self._orders.get(entity_id)
        if order and order.explains(shown, new, time):
            if order.on_obeyed and (shown or new.context.id == order.context_id):
                order.on_obeyed(new)
        elif shown and self._is_by_hand(new, order, time):
            if order:
                # The context may linger on, but the order is over.
                self._orders[entity_id] = Order(order.agent, order.context_id, None, 0)
            self._report(shown, old, new, time)

    def _is_by_hand(self, state: State, order: Order | None, time: float) -> bool:
        context = state.context
        lingers = order is not None and order.context_id == context.id
        return (
            self._hass.state is CoreState.running
            and time >= self._scene_until
            and time - self._back_online.get(state.entity_id, 0) >= _RECONNECT_SECONDS
            and (
                lingers
                or not (
                    self._causes.knows(context) or self._causes.is_indirect(context)
                )
            )
            and is_exposed(self._hass, state.entity_id)
        )

    def _report(self, move: Move, old: State, new: State, time: float) -> None:
        entity_id = new.entity_id
        members = members_of(self._hass, entity_id)
        echo_of = frozenset(m for m in members if is_exposed(self._hass, m))
        if not echo_of:
            last, self._last_manual = self._last_manual, (new.context.id, entity_id)
            if last and last[0] == new.context.id and last[1] != entity_id:
                return  # A template that mirrors the entity just reported.
        has_arrived = old.state in MOVING_STATES and new.state not in MOVING_STATES
        self._on_change(
            Change(
                move.frame(key_of(self._hass, entity_id)),
                frozenset({entity_id, *members}),
                time,
                before=value_before(move, old),
                area_id=shared_area(self._hass, [entity_id]),
                began=old.last_changed_timestamp if has_arrived else None,
                moving=new.state in MOVING_STATES,
                maybe_itself=DOMAINS[new.domain].changes_by_itself,
                echo_of=echo_of,
            )
        )


@callback
def _is_device_call(data: Mapping[str, Any]) -> bool:
    return data["domain"] in DOMAINS


@callback
def _is_device_state(data: EventStateChangedData) -> bool:
    return data["entity_id"].partition(".")[0] in DOMAINS
