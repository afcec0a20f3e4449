"""Decisions on real takes of one speaker."""

from custom_components.own_words.engine.audio import to_floats, to_samples
from custom_components.own_words.engine.decision import Reason, Source, Verdict
from custom_components.own_words.engine.example import Example, Trust
from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.engine.recogniser import Recogniser
from custom_components.own_words.engine.situation import Caution, Reading, Situation
from scripts.devtools.simulation import spliced, trimmed
from tests.recordings import take

WORDS = ("backward", "cancel", "direction", "enable")
CANCEL, OTHER = Frame(word="cancel"), Frame(word="other")
ENCODING = object()


def test_one_lesson_is_enough(taught, said):
    decision = taught(["cancel"]).recognise(said("cancel", 2), Situation())
    assert (decision.verdict, decision.best.frame) == (Verdict.ACT, CANCEL)


def test_untaught_words_never_act_however_likely_the_habit(taught, said):
    eager = Situation(Caution.EAGER, log_prior=lambda _frame: 100)
    for word in ("close", "five", "move", "nine"):
        decision = taught(WORDS).recognise(said(word, 2), eager)
        assert decision.verdict is not Verdict.ACT
        assert decision.best is not None


def test_an_empty_profile_has_no_guess(taught, said):
    decision = taught([]).recognise(said("cancel", 1), Situation())
    assert (decision.reason, decision.best) == (Reason.NOTHING_TAUGHT, None)


def test_several_wordings_may_mean_one_thing(taught, said):
    recogniser = taught(WORDS)
    recogniser.learn(Example("second", CANCEL, said("forward", 1)))
    for word in ("cancel", "forward"):
        decision = recogniser.recognise(said(word, 2), Situation())
        assert (decision.verdict, decision.best.frame) == (Verdict.ACT, CANCEL)


def test_the_same_words_for_two_meanings_ask_and_habit_picks_the_first(taught, said):
    recogniser = taught(WORDS)
    recogniser.learn(Example("twin", OTHER, said("cancel", 1)))
    for usual in (CANCEL, OTHER):
        habit = Situation(log_prior=lambda frame, usual=usual: float(frame == usual))
        decision = recogniser.recognise(said("cancel", 2), habit)
        assert (decision.verdict, decision.best.frame) == (Verdict.ASK, usual)


def test_a_provisional_lesson_asks(taught, said):
    recogniser = taught(WORDS, trust=Trust.PROVISIONAL)
    decision = recogniser.recognise(said("cancel", 2), Situation())
    assert (decision.verdict, decision.reason) == (Verdict.ASK, Reason.PROVISIONAL)


def test_one_correction_stops_the_action(taught, said):
    recogniser = taught(WORDS, (1, 2, 3))
    recogniser.learn(Example("no", CANCEL, said("cancel", 4), Trust.AGAINST))
    assert recogniser.recognise(said("cancel", 5), Situation()).verdict is Verdict.ASK


def test_forgetting_is_exact(taught, said):
    recogniser = taught(WORDS, (1, 2))
    before = recogniser.recognise(said("cancel", 4), Situation())
    recogniser.learn(Example("twin", OTHER, said("cancel", 3)))
    recogniser.finish_studying()
    recogniser.forget("twin")
    recogniser.finish_studying()
    assert recogniser.recognise(said("cancel", 4), Situation()) == before


def test_a_wrong_lesson_is_flagged_and_outvoted(taught, said):
    recogniser = taught(WORDS, (1, 2))
    recogniser.learn(Example("slip", Frame(word="enable"), said("cancel", 3)))
    assert recogniser.suspects() == {"slip"}
    assert recogniser.recognise(said("cancel", 3), Situation()).best.frame == CANCEL


def test_a_sure_lesson_outranks_the_names_and_does_not_wait_for_them(taught, said):
    asked = []
    house = Situation(read_names=lambda _: asked.append(1) or [Reading(OTHER, "", 1)])
    decision = taught(WORDS, (1, 2)).recognise(said("cancel", 4), house, ENCODING)
    assert (decision.best.frame, asked) == (CANCEL, [])


def test_a_risky_command_needs_more_confidence(taught, said):
    def verdict(*, is_risky):
        house = Situation(
            is_risky=lambda _frame: is_risky,
            read_names=lambda _encoding: [Reading(OTHER, "other", 0.95)],
        )
        decision = taught(WORDS).recognise(said("nine", 1), house, ENCODING)
        assert decision.best.source is Source.NAMES
        return decision.verdict

    assert verdict(is_risky=False) is Verdict.ACT
    assert verdict(is_risky=True) is Verdict.ASK


def test_teaching_other_words_twice_does_not_weaken_a_single_lesson(taught, said):
    recogniser = taught(["backward"])
    for word in ("direction", "options", "cancel"):
        for number in (1, 3):
            recogniser.learn(
                Example(f"{word}{number}", Frame(word=word), said(word, number))
            )
    recogniser.finish_studying()
    decision = recogniser.recognise(said("backward", 2), Situation())
    assert (decision.verdict, decision.best.frame["word"]) == (Verdict.ACT, "backward")


def test_one_lesson_is_no_suspect_beside_three_that_differ_in_a_word(model):
    def spoken(last, number):
        words = ("backward", "direction", "options", last)
        parts = [trimmed(to_floats(take(1, word, number))) for word in words]
        return model.sound_of(to_samples(spliced(parts, 0.05)))

    recogniser = Recogniser(model)
    for last, number in (("enable", 1), ("enable", 2), ("enable", 3), ("cancel", 1)):
        frame = Frame(word=last)
        recogniser.learn(Example(f"{last}{number}", frame, spoken(last, number)))
    recogniser.finish_studying()

    assert recogniser.suspects() == set()
    assert recogniser.recognise(spoken("cancel", 4), Situation()).best.frame == CANCEL


def test_a_corrected_rival_does_not_weaken_what_was_meant(taught, said):
    recogniser = taught(["cancel"], numbers=(2,))
    alone = recogniser.recognise(said("cancel", 3), Situation())
    recogniser.learn(Example("slip", OTHER, said("cancel", 1)))
    recogniser.learn(Example("mark", OTHER, said("cancel", 2), Trust.AGAINST))

    decision = recogniser.recognise(said("cancel", 3), Situation())

    assert (decision.verdict, decision.best.frame) == (Verdict.ACT, CANCEL)
    assert abs(decision.best.confidence - alone.best.confidence) < 1e-4
