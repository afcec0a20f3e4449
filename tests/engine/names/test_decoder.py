import numpy as np
import pytest

from scripts.devtools.voices import espeak


@pytest.fixture(scope="module")
def frames(encode):
    return encode(espeak("What time is it?")).final()


def test_a_branch_scores_the_same_alone_as_in_a_batch(names_model, frames):
    prompt = names_model.vocabulary.prompt("en")
    alone = names_model.start(frames)
    for place, token in enumerate([*prompt, 708]):
        last = alone.feed([token], [place - 1 if place else None])
    together = names_model.start(frames)
    places = together.feed([*prompt, 264, 293, 708], [None, 0, 1, 2, 3, 3, 3])
    np.testing.assert_allclose(
        together.logits(places)[-1], alone.logits(last)[0], atol=1e-3
    )


def test_left_to_itself_the_decoder_transcribes(names_model, frames):
    vocabulary, decoding = names_model.vocabulary, names_model.start(frames)
    places = decoding.feed(vocabulary.prompt("en"), [None, 0, 1, 2])[-1:]
    written = b""
    for _ in range(4):
        token = int(decoding.logits(places).argmax())
        written += vocabulary.groups[vocabulary.group_of[token]].spelling
        places = decoding.feed([token], places)
    assert written == b"whattimeisit"
