"""Set-up: who the person is, where the model comes from, and what is essential."""

import asyncio
from pathlib import Path
from typing import Any, override

import probatio
from homeassistant.config_entries import (
    SOURCE_RECONFIGURE,
    ConfigEntry,
    ConfigFlow,
    ConfigFlowResult,
)
from homeassistant.const import CONF_LANGUAGE, CONF_NAME
from homeassistant.core import callback
from homeassistant.helpers.selector import TextSelector

from . import model_files
from .const import CONF_MODEL_FOLDER, DOMAIN
from .engines import async_choose_voice
from .entity import assistant_name
from .model_download import async_get_download
from .model_files import ModelError
from .options_flow import (
    ESSENTIAL_SCHEMA,
    LANGUAGE_SELECTOR,
    OwnWordsOptionsFlow,
    with_entity_keys,
)

_LONGEST_NAME = 60
_FOLDER_SCHEMA = probatio.Schema({probatio.Optional(CONF_MODEL_FOLDER): TextSelector()})
_PERSON_SCHEMA = probatio.Schema(
    {
        probatio.Required(CONF_NAME): TextSelector(),
        probatio.Required(CONF_LANGUAGE): LANGUAGE_SELECTOR,
        **_FOLDER_SCHEMA.schema,
    }
)


class OwnWordsConfigFlow(ConfigFlow, domain=DOMAIN):
    """Adds one person."""

    def __init__(self) -> None:
        self._name = ""
        self._language = ""
        self._folder = ""
        self._download: asyncio.Task[ModelError | None] | None = None
        self._error: ModelError | None = None

    @staticmethod
    @callback
    @override
    def async_get_options_flow(config_entry: ConfigEntry) -> OwnWordsOptionsFlow:
        return OwnWordsOptionsFlow()

    @override
    async def async_step_user(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        errors = {}
        if user_input is not None:
            self._name = " ".join(user_input[CONF_NAME].split())
            self._language = user_input[CONF_LANGUAGE]
            if 0 < len(self._name) <= _LONGEST_NAME:
                await self.async_set_unique_id(
                    self._name.casefold(), raise_on_progress=False
                )
                self._abort_if_unique_id_configured()
                return await self.async_step_model(user_input)
            errors[CONF_NAME] = "bad_name"
        suggested = user_input or {CONF_LANGUAGE: self.hass.config.language}
        return self.async_show_form(
            step_id="user",
            data_schema=self.add_suggested_values_to_schema(_PERSON_SCHEMA, suggested),
            errors=errors,
        )

    async def async_step_reconfigure(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Take the model from somewhere else, and keep the person's lessons."""
        self._folder = self._get_reconfigure_entry().data.get(CONF_MODEL_FOLDER, "")
        return await self.async_step_model(user_input)

    async def async_step_model(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Use a named folder or start the download; after a failure, ask again."""
        if user_input is not None:
            self._folder = user_input.get(CONF_MODEL_FOLDER, "").strip()
            if not self._folder:
                return await self.async_step_download()
            self._folder = self.hass.config.path(self._folder)
            try:
                await self.hass.async_add_executor_job(
                    model_files.check, Path(self._folder)
                )
            except ModelError as error:
                self._error = error
            else:
                return await self.async_step_essential()
        return self.async_show_form(
            step_id="model",
            data_schema=self.add_suggested_values_to_schema(
                _FOLDER_SCHEMA, {CONF_MODEL_FOLDER: self._folder}
            ),
            errors={"base": self._error.fault} if self._error else None,
            description_placeholders={
                "page": model_files.PAGE,
                "detail": self._error.detail if self._error else "",
            },
        )

    async def async_step_download(
        self, _user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Show the download's progress."""
        if self._download is None:
            self._download = self.hass.async_create_task(
                async_get_download(self.hass).async_run(self.async_update_progress)
            )
        if not self._download.done():
            return self.async_show_progress(
                step_id="download",
                progress_action="download",
                progress_task=self._download,
            )
        self._error = self._download.result()
        self._download = None
        return self.async_show_progress_done(
            next_step_id="model" if self._error else "essential"
        )

    async def async_step_essential(
        self, user_input: dict[str, Any] | None = None
    ) -> ConfigFlowResult:
        """Ask which devices must never be switched by mistake, and finish."""
        data = {CONF_MODEL_FOLDER: self._folder}
        if self.source == SOURCE_RECONFIGURE:
            return self.async_update_reload_and_abort(
                self._get_reconfigure_entry(), data_updates=data
            )
        if user_input is None:
            return self.async_show_form(
                step_id="essential",
                data_schema=ESSENTIAL_SCHEMA,
                description_placeholders={"name": self._name},
                last_step=True,
            )
        voice = await async_choose_voice(self.hass, self._language)
        # A second entry with this id would replace the first and erase its lessons.
        self._abort_if_unique_id_configured()
        outcome = "no_voice"
        if voice is not None:
            outcome = "local_voice" if voice.is_local else "cloud_voice"
        return self.async_create_entry(
            title=self._name,
            data=data,
            options={
                CONF_LANGUAGE: self._language,
                **with_entity_keys(self.hass, user_input),
            },
            description=outcome,
            description_placeholders={
                "assistant": assistant_name(self._name),
                "voice": voice.engine if voice else "",
            },
        )
