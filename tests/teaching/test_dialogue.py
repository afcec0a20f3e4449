"""The state machine alone, under any order of events."""

from dataclasses import dataclass, field

from hypothesis import given, settings
from hypothesis import strategies as st

from custom_components.own_words.engine.decision import (
    Decision,
    Guess,
    Reason,
    Source,
    Verdict,
)
from custom_components.own_words.engine.example import Trust
from custom_components.own_words.home import frames
from custom_components.own_words.home.actor import Deed
from custom_components.own_words.home.change import Change
from custom_components.own_words.home.frames import command
from custom_components.own_words.home.safety import Clearance
from custom_components.own_words.teaching.aftermath import Followers
from custom_components.own_words.teaching.dialogue import Dialogue
from custom_components.own_words.teaching.settings import Settings
from custom_components.own_words.teaching.steps import (
    Attempt,
    Halt,
    Learn,
    Perform,
    Say,
    Undo,
)

LAMP_ON, LAMP_OFF = command("on", "lamp"), command("off", "lamp")
FAN_ON, DIM = command("on", "fan"), command("brightness", "lamp", "30")
UNLOCK, GAS = command("unlock", "door"), command("open", "gas")
COMMANDS = [LAMP_ON, LAMP_OFF, FAN_ON, DIM, UNLOCK, GAS]


class Facts:
    """The fan is well confirmed, the door needs a yes, and the gas is forbidden."""

    area_id = "office"

    def clearance(self, frame):
        strict = {UNLOCK: Clearance.NEEDS_YES, GAS: Clearance.FORBIDDEN}
        return strict.get(frame, Clearance.FREE)

    def is_risky(self, frame):
        return frame in {UNLOCK, GAS}

    def meanings_here(self, frame):
        return [frame]

    def is_well_confirmed(self, frame):
        return frame == FAN_ON

    def is_new(self, frame):
        return frame != FAN_ON

    def is_reversed(self, deed):
        return False

    def is_neighbour(self, deed, change):
        return change.area_id == self.area_id

    def suggestions(self):
        return [LAMP_ON, FAN_ON]


@dataclass
class Run:
    now: float = 0
    dialogue: Dialogue = field(
        default_factory=lambda: Dialogue(Facts(), Settings(), Followers())
    )

    def say(self, verdict, *meanings, source=Source.PHRASE):
        guesses = tuple(Guess(frame, 0.95, source) for frame in meanings)
        reason = Reason.SURE if meanings else Reason.NO_SPEECH
        attempt = Attempt(Decision(verdict, reason, guesses), self.now, speech=meanings)
        self.now += 1
        steps = self.dialogue.heard(attempt, self.now)
        for step in steps:
            if isinstance(step, Perform):
                deed = Deed(step.frame, frozenset({step.frame["target"]}))
                self.dialogue.acted(step, deed, self.now)
        return steps

    def switch(self, frame, area_id="office", **details):
        ids = frozenset({frame["target"]})
        self.dialogue.changed(Change(frame, ids, self.now, area_id=area_id, **details))
        return self.dialogue.tick(self.now)

    def wait(self, seconds):
        steps, end = [], self.now + seconds
        while (due := self.dialogue.deadline) is not None and due <= end:
            self.now = max(self.now, due)
            steps += self.dialogue.tick(self.now)
            assert self.dialogue.deadline != due
        self.now = end
        return steps


def of(kind, steps):
    return [step for step in steps if isinstance(step, kind)]


MEANINGS = st.sampled_from([*COMMANDS, *frames.MEANINGS.values(), *[frames.YES] * 3])
EVENTS = st.one_of(
    st.tuples(
        st.just("say"),
        st.sampled_from([Verdict.ACT, *Verdict]),
        st.lists(MEANINGS, max_size=2, unique=True),
        st.sampled_from(Source),
    ),
    st.tuples(
        st.just("switch"),
        st.sampled_from(COMMANDS),
        st.sampled_from(["office", "kitchen", None]),
        st.sampled_from(["", "", "moving", "maybe_itself", "contested"]),
    ),
    st.tuples(st.just("wait"), st.sampled_from([1, 4, 21, 46])),
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None)
@given(st.lists(EVENTS, min_size=8, max_size=40))
def test_no_order_of_events_acts_or_teaches_without_cause(events):  # noqa: C901
    run, asked, asked_at, vouched = Run(), None, 0, set()
    for kind, *details in events:
        sure = source = None
        if kind == "say":
            verdict, meanings, source = details
            sure = meanings[0] if meanings and verdict is Verdict.ACT else None
            steps = run.say(verdict, *meanings, source=source)
        elif kind == "switch":
            frame, area_id, flag = details
            if flag != "contested":
                vouched.add(frame)
            steps = run.switch(frame, area_id, **({flag: True} if flag else {}))
        else:
            steps = run.wait(*details)
            assert not of(Perform, steps)

        for step in steps:
            is_yes = sure == frames.YES and run.now - asked_at <= 47
            if isinstance(step, Say) and step.asks:
                asked, asked_at = step.frame, run.now
            if is_yes and asked:
                vouched.add(asked)
            if isinstance(step, Perform):
                assert step.frame != GAS
                assert sure in {step.frame, frames.AGAIN} or (
                    is_yes and asked in {step.frame, frames.AGAIN}
                )
                if step.frame == UNLOCK:
                    assert (is_yes, asked) == (True, UNLOCK)
                    assert source is not Source.NAMES
            if isinstance(step, Learn):
                assert (
                    step.frame in vouched - {GAS}
                    or step.frame in frames.MEANINGS.values()
                )
                assert step.attempt.speech
            if isinstance(step, Undo) and kind != "say":
                assert step.deed.frame != FAN_ON
        assert bool(of(Halt, steps)) >= (sure == frames.STOP)

    run.wait(1000)
    assert (run.dialogue.deadline, run.dialogue.phase, run.dialogue.question) == (
        None,
    ) * 3


def test_a_slow_cover_teaches_where_it_came_to_rest():
    run, half = Run(), command("position", "blind", "50")
    run.say(Verdict.REJECT, LAMP_ON)
    run.wait(40)
    run.switch(command("open", "blind"), moving=True)
    assert run.wait(30) == []
    run.switch(half, began=41)
    assert [(s.frame, s.trust) for s in run.wait(4)] == [(half, Trust.TAUGHT)]


def test_a_cover_that_was_already_moving_teaches_nothing():
    run = Run(now=100)
    run.say(Verdict.REJECT, LAMP_ON)
    run.switch(command("open", "blind"), began=90)
    assert run.wait(60) == []


def test_a_new_command_after_an_action_is_taught_and_not_taken_as_a_reversal():
    run = Run()
    run.say(Verdict.ACT, LAMP_ON)
    run.say(Verdict.REJECT, FAN_ON)
    run.switch(LAMP_OFF)
    assert [(type(step), step.frame) for step in run.wait(60)] == [(Learn, LAMP_OFF)]


def test_a_television_cannot_keep_the_microphone_open():
    run = Run()
    steps = [step for _ in range(30) for step in run.say(Verdict.REJECT, LAMP_ON)]
    assert sum(step.asks for step in steps) == 2
