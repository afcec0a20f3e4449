import json
from pathlib import Path
from string import Formatter

import pytest

from custom_components.own_words.home import wording
from custom_components.own_words.home.abilities import ACTIONS, DOMAINS
from custom_components.own_words.home.frames import MEANINGS, command
from custom_components.own_words.home.values import Level

LANGUAGES = {
    path.stem: json.loads(path.read_bytes())
    for path in Path(wording.__file__).with_name("replies").glob("*.json")
}


def placeholders(phrases):
    return {
        key: {name for _, name, _, _ in Formatter().parse(text) if name}
        for key, text in phrases.items()
    }


def test_every_action_and_step_has_words():
    steps = [
        f"{row.action}.{step}"
        for domain in DOMAINS.values()
        for row in domain.abilities
        if isinstance(row.value, Level)
        for step in ("more", "less")
    ]
    assert {f"do.{key}" for key in (*ACTIONS, *MEANINGS, *steps)} <= set(
        LANGUAGES["en"]
    )


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_a_translation_has_the_same_phrases_and_placeholders(language):
    assert placeholders(LANGUAGES[language]) == placeholders(LANGUAGES["en"])


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("de-CH", "Gelernt: {0} {{x}} einschalten."),
        ("../cy", "Learned: turn on {0} {{x}}."),
    ],
)
async def test_a_name_stays_text_in_any_language(hass, language, expected):
    hass.states.async_set("light.odd", "on", {"friendly_name": "{0} {{x}}"})
    words = wording.Wording.load(hass, language)
    assert words.say("learned", command("on", "light.odd")) == expected
