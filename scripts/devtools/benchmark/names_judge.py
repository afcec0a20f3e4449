"""Scores both sides by reading their sentences as Home Assistant would."""

from dataclasses import dataclass

from hassil.intents import Intents, SlotList, TextSlotList
from hassil.recognize import recognize_best
from hassil.util import remove_punctuation
from home_assistant_intents import get_intents

from custom_components.own_words.engine.names.house import House

_SELECTORS = frozenset({"name", "area", "floor", "device_class"})


@dataclass(frozen=True, slots=True)
class Task:
    """What a sentence asks for."""

    intent: str
    device: frozenset[tuple[str, str]]
    values: frozenset[tuple[str, str]]


class Judge:
    """The full grammar with one house's names."""

    def __init__(self, house: House, satellite_area: str) -> None:
        self._intents = Intents.from_dict(get_intents(house.language) or {})
        self._context = {"area": {"value": satellite_area, "text": satellite_area}}
        entities = house.entities
        self._lists: dict[str, SlotList] = {
            "name": TextSlotList.from_tuples(
                (
                    (remove_punctuation(name), each.id, {"domain": each.domain})
                    for each in entities
                    for name in each.names
                ),
                allow_template=False,
            ),
            "area": TextSlotList.from_strings(sorted({str(e.area) for e in entities})),
            "floor": TextSlotList.from_strings(
                sorted({str(e.floor) for e in entities})
            ),
        }

    def __call__(self, text: str | None) -> Task | None:
        """Return the task, or None if the text is no command."""
        result = text and recognize_best(
            text,
            self._intents,
            slot_lists=self._lists,
            intent_context=self._context,
            best_slot_name="name",
        )
        if not result:
            return None
        slots = {
            slot.name: str(slot.value).removesuffix(".0")
            for slot in result.entities_list
        }
        selectors = {"name"} if "name" in slots else _SELECTORS
        return Task(
            result.intent.name,
            frozenset(item for item in slots.items() if item[0] in selectors),
            frozenset(item for item in slots.items() if item[0] not in _SELECTORS),
        )
