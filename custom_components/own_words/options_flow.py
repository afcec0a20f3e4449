"""A person's options, one page a topic."""

from collections.abc import Container, Mapping
from dataclasses import asdict
from typing import Any

import probatio
from homeassistant.components.assist_pipeline.pipeline import async_get_pipelines
from homeassistant.config_entries import ConfigFlowResult, OptionsFlowWithReload
from homeassistant.const import CONF_LANGUAGE, CONF_PORT
from homeassistant.core import HomeAssistant
from homeassistant.exceptions import HomeAssistantError
from homeassistant.helpers import config_validation as cv
from homeassistant.helpers import selector
from homeassistant.helpers.script import async_validate_actions_config

from .const import CONF_WYOMING, CONF_WYOMING_NETWORK, LANGUAGE_TAGS, WYOMING_DEFAULTS
from .engine.situation import Caution
from .home.abilities import DOMAINS
from .home.named.fallback import can_stand_in
from .home.targets import entity_of, key_of
from .teaching.settings import NO_FALLBACK, SECONDS_RANGES, Settings

type _Input = dict[str, Any] | None

LANGUAGE_SELECTOR = selector.LanguageSelector({"languages": LANGUAGE_TAGS})

_USER_LISTS = ("ignored_users", "linked_users")
_ENTITY_LISTS = ("essential", "allowed", "no_confirmation")
_DEVICES = selector.EntitySelector({"multiple": True, "domain": sorted(DOMAINS)})
ESSENTIAL_SCHEMA = probatio.Schema({probatio.Optional("essential"): _DEVICES})


def with_entity_keys(hass: HomeAssistant, answers: Mapping[str, Any]) -> dict[str, Any]:
    """Name entities in a form's answers so that a rename keeps their protection."""
    return {
        name: [key_of(hass, one) for one in value] if name in _ENTITY_LISTS else value
        for name, value in answers.items()
    }


def _seconds(*names: str) -> dict[probatio.Marker, Any]:
    return {
        probatio.Required(name): selector.NumberSelector(
            {
                "min": SECONDS_RANGES[name][0],
                "max": SECONDS_RANGES[name][1],
                "step": 0.5,
                "unit_of_measurement": "s",
                "mode": selector.NumberSelectorMode.BOX,
            }
        )
        for name in names
    }


class OwnWordsOptionsFlow(OptionsFlowWithReload):
    """Only administrators reach this, which is what lets it allow risky devices."""

    async def async_step_init(self, _user_input: _Input = None) -> ConfigFlowResult:
        """Offer the pages."""
        return self.async_show_menu(
            step_id="init",
            menu_options=["listening", "names", "learning", "safety", "wyoming"],
        )

    async def async_step_listening(self, user_input: _Input = None) -> ConfigFlowResult:
        """Set how patiently it listens, and the language that it replies in."""
        fields = {
            **_seconds("wait_seconds", "pause_seconds", "speech_seconds"),
            probatio.Required("lower_media"): selector.BooleanSelector(),
            probatio.Required("keep_listening"): selector.BooleanSelector(),
            probatio.Required(CONF_LANGUAGE): LANGUAGE_SELECTOR,
        }
        return self._page("listening", fields, user_input)

    async def async_step_names(self, user_input: _Input = None) -> ConfigFlowResult:
        """Set what becomes of speech that was never taught."""
        assistants: list[selector.SelectOptionDict] = [
            {"value": NO_FALLBACK, "label": NO_FALLBACK},
            *(
                selector.SelectOptionDict(value=pipeline.id, label=pipeline.name)
                for pipeline in async_get_pipelines(self.hass)
                if can_stand_in(self.hass, pipeline)
            ),
        ]
        fields: dict[probatio.Marker, Any] = {
            probatio.Required("use_names"): selector.BooleanSelector(),
            probatio.Required("fallback"): selector.SelectSelector(
                {"options": assistants, "translation_key": "fallback"}
            ),
        }
        return self._page("names", fields, user_input, {a["value"] for a in assistants})

    async def async_step_learning(self, user_input: _Input = None) -> ConfigFlowResult:
        """Set when a switch teaches, whose never does, and who sees the lessons."""
        users: list[selector.SelectOptionDict] = [
            {"value": user.id, "label": user.name or user.id}
            for user in await self.hass.auth.async_get_users()
        ]
        fields: dict[probatio.Marker, Any] = {
            **_seconds("teach_seconds", "correct_seconds"),
            **{
                probatio.Optional(name): selector.SelectSelector(
                    {"options": users, "multiple": True}
                )
                for name in _USER_LISTS
            },
        }
        return self._page("learning", fields, user_input, {u["value"] for u in users})

    async def async_step_safety(self, user_input: _Input = None) -> ConfigFlowResult:
        """Set what is risky, what is allowed, and how the carer is called."""
        fields: dict[probatio.Marker, Any] = {
            probatio.Required("caution"): selector.SelectSelector(
                {"options": [c.value for c in Caution], "translation_key": "caution"}
            ),
            **{probatio.Optional(name): _DEVICES for name in _ENTITY_LISTS},
            probatio.Optional("carer_action"): selector.ActionSelector(),
        }
        if user_input is not None and (error := await self._safety_error(user_input)):
            return self._form("safety", fields, user_input, error)
        return self._page("safety", fields, user_input)

    async def async_step_wyoming(self, user_input: _Input = None) -> ConfigFlowResult:
        """Set whether the Wyoming port is there, and who can reach it."""
        fields: dict[probatio.Marker, Any] = {
            probatio.Required(name): selector.BooleanSelector()
            for name in (CONF_WYOMING, CONF_WYOMING_NETWORK)
        }
        return self._page("wyoming", fields, user_input)

    async def _safety_error(self, answers: dict[str, Any]) -> dict[str, str] | None:
        if set(answers.get("no_confirmation", ())) - set(answers.get("allowed", ())):
            return {"no_confirmation": "not_allowed"}
        try:
            actions = cv.SCRIPT_SCHEMA(answers.get("carer_action", []))
            await async_validate_actions_config(self.hass, actions)
        except probatio.Invalid, HomeAssistantError:
            return {"carer_action": "bad_action"}
        return None

    def _page(
        self,
        step_id: str,
        fields: dict[probatio.Marker, Any],
        answers: _Input,
        offered: Container[str] = (),
    ) -> ConfigFlowResult:
        """Show a page, or save it. A field that was emptied is left out of answers."""
        options = self.config_entry.options
        if answers is not None:
            others = {key: options[key] for key in options if key not in fields}
            return self.async_create_entry(
                data=others | with_entity_keys(self.hass, answers)
            )
        current = {**asdict(Settings()), **WYOMING_DEFAULTS, **options}
        # A form refuses to save a value that it no longer offers.
        for name in _USER_LISTS:
            current[name] = [user for user in current[name] if user in offered]
        if current["fallback"] not in offered:
            current["fallback"] = NO_FALLBACK
        for name in _ENTITY_LISTS:
            entity_ids = (entity_of(self.hass, key) for key in current[name])
            current[name] = [entity_id for entity_id in entity_ids if entity_id]
        return self._form(step_id, fields, current)

    def _form(
        self,
        step_id: str,
        fields: dict[probatio.Marker, Any],
        values: Mapping[str, Any],
        errors: dict[str, str] | None = None,
    ) -> ConfigFlowResult:
        schema = self.add_suggested_values_to_schema(probatio.Schema(fields), values)
        return self.async_show_form(
            step_id=step_id,
            data_schema=schema,
            errors=errors,
            description_placeholders={
                "port": str(self.config_entry.data.get(CONF_PORT, "-"))
            },
        )
