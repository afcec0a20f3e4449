"""Answers the dialogue's questions from the real house and the real lessons."""

from collections.abc import Iterable
from dataclasses import dataclass

from ..engine.example import Trust
from ..engine.frame import Frame
from ..home.actor import Deed
from ..home.change import Change
from ..home.frames import TARGET, YES, is_sentence
from ..home.safety import Clearance
from ..home.targets import HERE, area_of, key_of, shared_area, states_of
from ..home.undo import way_back
from .person import Person


@dataclass(slots=True)
class Surroundings:
    """The Knowledge of one person in one place."""

    person: Person
    area_id: str | None = None

    async def async_prepare(self, frames: Iterable[Frame]) -> None:
        """Have Assist resolve the sentences among some frames, for clearance."""
        settled = (
            one for frame in frames for one in (frame, *self.meanings_here(frame))
        )
        await self.person.sentences.async_prepare(dict.fromkeys(settled), self.area_id)

    def clearance(self, frame: Frame) -> Clearance:
        """Return what must happen before a frame may be carried out."""
        if is_sentence(frame):
            return self.person.sentences.clearance(frame, self.area_id)
        return self.person.actor.clearance(frame)

    def is_risky(self, frame: Frame) -> bool:
        """Return whether a frame would work a risky entity."""
        if is_sentence(frame):
            return self.person.sentences.is_risky(frame, self.area_id)
        return self.person.actor.is_risky(frame)

    def meanings_here(self, frame: Frame) -> list[Frame]:
        """Return a frame with its room settled, or several if it cannot be."""
        hass, target = self.person.hass, frame.get(TARGET, "")
        if not target.startswith(HERE):
            return [frame]
        everywhere = [state.entity_id for state in states_of(hass, target)]
        here = [
            e for e in everywhere if self.area_id and area_of(hass, e) == self.area_id
        ]
        return [Frame(frame, target=key_of(hass, e)) for e in here or everywhere] or [
            frame
        ]

    def is_well_confirmed(self, frame: Frame) -> bool:
        """Return whether a person has vouched for a command time and again."""
        return self.person.library.is_well_confirmed(frame)

    def is_new(self, frame: Frame) -> bool:
        """Return whether a command has hardly been taught or used."""
        return self.person.library.is_new(frame)

    def is_reversed(self, deed: Deed) -> bool:
        """Return whether everything is back as it was before a deed."""
        state_of = self.person.hass.states.get
        return bool(deed.earlier) and all(
            way_back(earlier, state_of(earlier.entity_id)) == []
            for earlier in deed.earlier
        )

    def is_neighbour(self, deed: Deed, change: Change) -> bool:
        """Return whether a change is to the same kind of device in the same room."""
        hass = self.person.hass
        ours, theirs = (
            states_of(hass, frame.get(TARGET, ""))
            for frame in (deed.frame, change.frame)
        )
        our_room = shared_area(hass, (state.entity_id for state in ours))
        return (
            {state.domain for state in ours} == {state.domain for state in theirs}
            and change.area_id is not None
            and change.area_id in {our_room, self.area_id}
        )

    def suggestions(self) -> list[Frame]:
        """Return likely commands; none if the person has no way to say yes."""
        person = self.person
        if not (person.names or person.library.lessons_for(YES, Trust.TAUGHT)):
            return []
        habit = person.household.habit(self.area_id)
        likely = person.outlook.likely_commands(self.area_id, habit)
        # Words that were refused are more likely a command that has no lesson yet.
        return sorted(likely, key=lambda frame: frame in person.library.commands)
