"""A seeded, simulated week in a real instance, spoken with real takes."""

import csv
import random
from collections import Counter
from datetime import timedelta

from homeassistant.components.cover import CoverEntity, CoverEntityFeature
from homeassistant.components.homeassistant.exposed_entities import async_expose_entity
from homeassistant.core import callback
from homeassistant.helpers import entity_registry as er
from homeassistant.helpers.event import async_call_later
from homeassistant.setup import async_setup_component
from homeassistant.util import dt as dt_util

from custom_components.own_words.engine.example import Trust
from custom_components.own_words.home.frames import UNDO
from custom_components.own_words.home.targets import key_of
from custom_components.own_words.teaching.exchange import Kind
from scripts.devtools.demo.demo_house.devices import Light, Named
from tests.recordings import recording, speech_folder, take
from tests.teaching.words import CEILING, FAN, KETTLE, LAMP, READING

BLIND = "cover.blind"
NIGHT_LIGHT = "light.night_light"
PORCH = "light.porch"
IN_KITCHEN = {CEILING, KETTLE}
OPPOSITE = {"on": "off", "off": "on", "open": "close", "close": "open"}
STATES = {"on": "on", "off": "off", "open": "open", "close": "closed"}
MEANINGS = [
    *((a, e) for e in (LAMP, READING, FAN, CEILING, KETTLE) for a in ("on", "off")),
    ("open", BLIND),
    ("close", BLIND),
]


class SlowBlind(Named, CoverEntity):
    """It takes 12 s, long after a call's context has worn off."""

    _attr_supported_features = CoverEntityFeature.OPEN | CoverEntityFeature.CLOSE
    _attr_is_closed = True
    _cancel = None

    async def async_open_cover(self, **_):
        self._travel(closing=False)

    async def async_close_cover(self, **_):
        self._travel(closing=True)

    def _travel(self, *, closing):
        @callback
        def arrive(_):
            self._attr_is_opening = self._attr_is_closing = False
            self._attr_is_closed = closing
            self.async_write_ha_state()

        if self._cancel:
            self._cancel()
        self._attr_is_opening, self._attr_is_closing = not closing, closing
        self.async_write_ha_state()
        self._cancel = async_call_later(self.hass, 12, arrive)


def manifest(corpus):
    with (speech_folder() / corpus / "manifest.csv").open() as file:
        return list(csv.DictReader(file))


class Week:
    def __init__(self, door):
        self.door, self.house, self.hass = door, door.house, door.hass
        self.draw = random.Random(5)
        self.truth = {}
        """What each recording meant, by its audio. A television means nothing."""
        self.wanted = None
        self.happenings = []
        self.demonstrations = Counter()
        self.said = Counter()
        self.listen()

    def listen(self):
        self.door.profile.subscribe(self._note)

    def _note(self, happening):
        self.happenings.append(happening)
        if happening.kind is Kind.HEARD:
            self.truth[happening.utterance.samples.tobytes()] = self.wanted

    async def furnish(self):
        hass = self.hass
        await self.house.add(SlowBlind("Blind"), area="Office")
        for name in ("Night light", "Porch"):
            await self.house.add(Light(name), area="Office")
        registry = er.async_get(hass)
        entry = registry.async_get_or_create("media_player", "house", "tv")
        self.television = entry.entity_id
        registry.async_update_entity(self.television, area_id="office")
        async_expose_entity(hass, "conversation", self.television, should_expose=True)
        self.show("off")
        automations = [
            {
                "triggers": trigger,
                "actions": {"action": "light.toggle", "entity_id": light},
            }
            for trigger, light in (
                (
                    {"trigger": "state", "entity_id": "binary_sensor.motion"},
                    NIGHT_LIGHT,
                ),
                ({"trigger": "time_pattern", "minutes": "/1"}, PORCH),
            )
        ]
        automations.append(
            {
                "triggers": {"trigger": "event", "event_type": "sun_moved"},
                "actions": {"action": "cover.toggle", "entity_id": BLIND},
            }
        )
        assert await async_setup_component(
            hass, "automation", {"automation": automations}
        )

    def show(self, state):
        self.hass.states.async_set(self.television, state, {"device_class": "tv"})

    def frame(self, action, entity_id):
        return {"action": action, "target": key_of(self.hass, entity_id)}

    async def by_hand(self, action, entity_id):
        service = f"{action}_cover" if entity_id == BLIND else f"turn_{action}"
        work = self.draw.choice([self.house.wall, self.house.dashboard])
        await work(entity_id, service)

    async def pass_time(self, seconds):
        """Wait, while somebody may walk past the motion sensor."""
        if self.draw.random() < 0.5:
            self.hass.states.async_set("binary_sensor.motion", self.draw.random())
        await self.house.wait(seconds)

    async def want(self, word, action, entity_id):
        """Say a command. Reverse a mistake, and show what was meant if need be."""
        house = self.house
        if house.state(entity_id) == STATES[action]:
            await self.by_hand(OPPOSITE[action], entity_id)
            await house.wait(15)
        self.wanted, start = self.frame(action, entity_id), len(self.happenings)
        self.said[word] += 1
        at = house.kitchen if entity_id in IN_KITCHEN else house.office
        await self.door.say(take(2, word, (self.said[word] - 1) % 6 + 1), at=at)
        done = [h.frame for h in self.happenings[start:] if h.kind is Kind.ACTED]
        await self.pass_time(self.draw.randint(2, 8))
        if done == [self.wanted]:
            if self.door.profile.library.is_well_confirmed(done[0]):
                await self.housemate(entity_id)
        else:
            for other, device in MEANINGS:
                if self.frame(other, device) in done:
                    await self.by_hand(OPPOSITE[other], device)
            await self.by_hand(action, entity_id)
            await self.pass_time(16)
            lessons = [h for h in self.happenings[start:] if h.kind is Kind.LEARNED]
            self.demonstrations[[h.frame for h in lessons] == [self.wanted]] += 1
        await self.pass_time(46)

    async def housemate(self, commanded):
        """Work another lamp right after a well-confirmed command."""
        start, state = len(self.happenings), self.house.state(commanded)
        await self.house.dashboard(READING if commanded == LAMP else LAMP, "toggle")
        await self.house.wait(4)
        assert UNDO not in [happening.frame for happening in self.happenings[start:]]
        assert commanded == BLIND or self.house.state(commanded) == state
        self.said["housemate"] += 1

    async def false_wake(self, clip):
        self.wanted = None
        self.show("playing")
        await self.door.say(recording(f"coffee_orders/{clip}"))
        self.hass.bus.async_fire("sun_moved")
        await self.pass_time(15)
        if self.draw.random() < 0.5:
            await self.house.dashboard(READING, "toggle")
        await self.pass_time(5)
        self.show(self.draw.choice(["paused", "off"]))
        await self.pass_time(46)
        self.show("off")


async def test_a_week(person):
    # Habits go by the time of day.
    now = dt_util.now()
    morning = dt_util.start_of_local_day(now) + timedelta(days=1, hours=8)
    await person.house.wait((morning - now).total_seconds())
    week = Week(person)
    await week.furnish()
    draw, library = week.draw, lambda: person.profile.library
    words = sorted({row["label"] for row in manifest("arabic_commands")})
    draw.shuffle(words)
    meaning = {word: MEANINGS[n % len(MEANINGS)] for n, word in enumerate(words)}
    television = [row["path"] for row in manifest("coffee_orders")]

    for day in range(7):
        known = words[: 6 * day + 6]
        for word in known[6 * day :] + draw.sample(known, 5):
            await week.want(word, *meaning[word])
        await week.false_wake(draw.choice(television))
        if day == 3:
            await person.restart()
            week.listen()
        await person.house.wait(23 * 3600)
    await person.hass.services.async_call(
        "automation", "turn_off", {"entity_id": "all"}, blocking=True
    )

    lessons = list(library().lessons.values())
    automatic = {key_of(person.hass, light) for light in (NIGHT_LIGHT, PORCH)}
    assert not automatic & {lesson.frame["target"] for lesson in lessons}

    def truth(lesson):
        return week.truth[library().store.samples(lesson.id).tobytes()]

    blind = key_of(person.hass, BLIND)
    assert all(truth(one) for one in lessons if one.frame["target"] == blind)
    acting = [one for one in lessons if one.trust in {Trust.TAUGHT, Trust.UNCONFIRMED}]
    wrong = [one for one in acting if truth(one) != (one.shown or one.frame)]
    assert week.said["housemate"] >= 5
    assert week.demonstrations.total() >= 40
    assert week.demonstrations[True] >= 0.98 * week.demonstrations.total()
    assert len(wrong) <= 0.01 * len(acting)
