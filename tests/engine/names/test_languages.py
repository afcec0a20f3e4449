import json

import pytest
from hassil import Intents, TextSlotList, recognize
from hassil.sample import sample_expression
from home_assistant_intents import get_intents, get_languages

from custom_components.own_words.engine.names.house import Entity, House
from custom_components.own_words.engine.names.languages import find_language
from custom_components.own_words.engine.names.reader import NameReader
from scripts.devtools.voices import espeak

COVERED = [tag for tag in get_languages() if find_language(tag)]


def test_every_language_that_both_have_is_covered(model_folder):
    tokens = json.loads((model_folder / "tokenizer.json").read_bytes())["added_tokens"]
    whisper = {token["content"].strip("<|>") for token in tokens} | {"nb"}
    assert [tag for tag in get_languages() if tag.split("-")[0] in whisper] == COVERED


@pytest.mark.parametrize(
    ("tag", "intents"),
    [
        ("en-GB", "en"),
        ("pt_BR", "pt-BR"),
        ("de-AT", "de"),
        ("no", "nb"),
        ("zh", "zh-CN"),
    ],
)
def test_a_regional_tag_finds_its_language(tag, intents):
    assert find_language(tag).intents == intents


def test_an_uncovered_language_is_refused(names_model):
    with pytest.raises(ValueError, match="not available in 'kw'"):
        NameReader(names_model, House("kw"))


@pytest.fixture(scope="module")
def short_word(encode):
    return encode(espeak("no"))


@pytest.mark.parametrize("tag", COVERED)
def test_each_language_builds_decodes_and_agrees_with_hassil(
    names_model, short_word, tag
):
    lamp = Entity("lamp", "light", ("Lumo",), "Zala")
    reader = NameReader(names_model, House(tag, (lamp,)))
    assert reader.read(short_word)
    assert reader.understand(find_language(tag).yes)[0].frame == {"action": "yes"}

    intents = Intents.from_dict(get_intents(tag))
    lists = {
        "name": TextSlotList.from_tuples([("Lumo", "Lumo", {"domain": "light"})]),
        "area": TextSlotList.from_strings(["Zala"]),
        "floor": TextSlotList.from_strings([]),
    }
    rules = intents.expansion_rules
    samples = [
        next(iter(sample_expression(sentence.expression, lists, rules)))
        for data in intents.intents["HassTurnOff"].data
        if "light" in data.domains
        for sentence in data.sentences
        if set(sentence.list_names(rules)) in ({"name"}, {"area"}, {"name", "area"})
    ]
    for sample in samples:
        (meaning,) = reader.understand(sample)
        assert meaning.frame["target"] == "lamp"
        assert bool(recognize(meaning.text, intents, lists)) >= bool(
            recognize(sample, intents, lists)
        )
