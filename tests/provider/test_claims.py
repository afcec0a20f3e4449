from types import SimpleNamespace

import pytest

from custom_components.own_words.engine.frame import Frame
from custom_components.own_words.provider.claims import Claims

HOME = "127.0.0.1"
LAMP = Frame(action="on", target="lamp")
OTHER_LAMP = Frame(action="on", target="other lamp")


def heard(frame, transcript="turn on Lamp"):
    return SimpleNamespace(frame=frame, transcript=transcript)


@pytest.fixture
async def claims():
    claims = Claims()
    yield claims
    claims.clear()


async def test_a_transcript_and_its_token_each_work_once(claims):
    utterance = heard(LAMP)
    claims.add(utterance, HOME)

    token, claim = claims.recognise("turn on Lamp", HOME)

    assert (claim.utterance, claim.frame, claim.has_twin) == (utterance, LAMP, False)
    assert claims.recognise("turn on Lamp", HOME) is None
    assert claims.redeem(token) is claim
    assert claims.redeem(token) is None


async def test_one_address_cannot_claim_what_another_said(claims):
    claims.add(heard(LAMP), HOME)

    assert claims.recognise("turn on Lamp", "127.0.0.2") is None


@pytest.mark.parametrize(
    ("frames", "meant"),
    [
        ([LAMP, LAMP], LAMP),
        ([LAMP, OTHER_LAMP], None),
        ([LAMP, OTHER_LAMP, LAMP], None),
        ([None, None], None),
    ],
)
async def test_twins_keep_only_a_meaning_that_they_share(claims, frames, meant):
    for frame in frames:
        claims.add(heard(frame), HOME)

    for _ in frames:
        _token, claim = claims.recognise("turn on Lamp", HOME)
        assert (claim.has_twin, claim.frame) == (True, meant)


async def test_an_abandoned_twin_does_not_stand_in_for_a_newer_one(claims):
    abandoned, newer = heard(None), heard(None)
    claims.add(abandoned, HOME)
    claims.add(newer, HOME)

    assert claims.recognise("turn on Lamp", HOME)[1].utterance is newer


async def test_only_the_newest_utterances_wait(claims):
    for number in range(17):
        claims.add(heard(None, str(number)), HOME)

    assert claims.recognise("0", HOME) is None
    assert claims.recognise("1", HOME) is not None
