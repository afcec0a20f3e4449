"""The search's short cuts lose nothing."""

import pytest

from custom_components.own_words.engine.names.search import Hypothesis, _Fork
from custom_components.own_words.engine.names.spelling import fold
from custom_components.own_words.engine.names.vocabulary import END


@pytest.mark.parametrize(
    "said", ["", "turn on the", "turn on zo", "turn on spot", "turn on spot 1"]
)
def test_sifting_keeps_every_legal_token(names_model, reader, said):
    vocabulary = names_model.vocabulary
    state = reader._automaton.start().after(fold(said))  # noqa: SLF001
    stem = Hypothesis(state, 30, fold(said), in_number=said.endswith("1"))
    logits = names_model.decoder.embeddings[: END + 1, 0]
    fork = _Fork(vocabulary, stem, 0, logits)
    scores, tried = zip(*fork.ways, strict=True)
    legal = {index for index in range(len(vocabulary.groups)) if fork.extend(index, 0)}
    assert legal <= set(tried)
    assert len(set(tried)) == len(tried) < len(vocabulary.groups) / 2
    assert list(scores) == sorted(scores, reverse=True)
