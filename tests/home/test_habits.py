import random
from datetime import UTC, datetime, timedelta

from custom_components.own_words.home.frames import command
from custom_components.own_words.home.habits import Habits

MIDNIGHT = datetime(2027, 1, 4, tzinfo=UTC)
BLIND, RADIO, LAMP, FAN = (command("on", t) for t in ("blind", "radio", "lamp", "fan"))


def at(day, hour, minute=0):
    return MIDNIGHT + timedelta(days=day, hours=hour, minutes=minute)


def test_time_room_and_the_previous_command_each_count():
    habits = Habits()
    for day in range(20):
        habits.observe(BLIND, at(day, 8), "bedroom")
        habits.observe(RADIO, at(day, 8, 1), "bedroom")
        habits.observe(LAMP, at(day, 20), "office")
    habits = Habits(habits.counts)

    def likeliest(when, area):
        return max((FAN, BLIND, RADIO, LAMP), key=habits.prior(when, area))

    assert likeliest(at(21, 20), None) == LAMP
    assert likeliest(at(21, 14), "office") == LAMP
    habits.observe(BLIND, at(21, 14), None)
    assert likeliest(at(21, 14, 1), None) == RADIO


def test_a_house_with_no_habits_prefers_nothing_and_memory_is_bounded():
    draw, habits = random.Random(1), Habits()
    frames = [BLIND, RADIO, LAMP, FAN]
    assert {habits.prior(MIDNIGHT, None)(frame) for frame in frames} == {0}
    for number in range(10_000):
        habits.observe(draw.choice(frames), at(0, 0, number * 7), "office")
    prior = habits.prior(at(0, 0, 70_000), "office")
    assert {prior(frame) for frame in frames} == {0}
    assert habits.counts[""].total() < 4000
