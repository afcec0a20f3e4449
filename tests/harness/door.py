"""One person's Own Words, reached through the entities or through Wyoming."""

from homeassistant.components import assist_pipeline
from homeassistant.config_entries import ConfigEntryState
from homeassistant.helpers import entity_registry as er

from custom_components.own_words.home.frames import WAKE

from .satellite import open_microphone


class Door:
    def __init__(self, house, name):
        self.house = house
        self.hass = house.hass
        self.name = name
        self.entry = None
        self.pipeline = None

    @property
    def profile(self):
        return self.entry.runtime_data.profile

    @property
    def wakes(self):
        return self.entry.runtime_data.wakes

    @property
    def wyoming_entry(self):
        entry_id = self.entry.data["wyoming_entry_id"]
        return self.hass.config_entries.async_get_entry(entry_id)

    async def set_up(self, model_folder, person="Tester"):
        flows = self.hass.config_entries.flow
        step = await flows.async_init("own_words", context={"source": "user"})
        answer = {"name": person, "language": "en", "model_folder": str(model_folder)}
        step = await flows.async_configure(step["flow_id"], answer)
        step = await flows.async_configure(step["flow_id"], {})
        self.entry = step["result"]
        await self.house.settle()
        assert self.entry.state is ConfigEntryState.LOADED
        assert await self.profile.async_wait_ready()
        await self.house.settle()
        self.pipeline = assist_pipeline.async_get_pipeline(
            self.hass, self.entry.data["pipeline_id"]
        )
        if self.name == "wyoming":
            self.pipeline = await self._add_wyoming_pipeline()
        return self

    async def say(self, audio, *, at=None, context=None):
        """Speak at a satellite, the office's by default, and return the Turn."""
        satellite = at or self.house.office
        await satellite.select.async_select_option(self.pipeline.name)
        turn = await satellite.say(audio, context)
        assert turn.error is None
        await self.house.settle()
        return turn

    async def stream(self, *parts):
        """Stream to the office's satellite, which waits to be woken."""
        satellite = self.house.office
        await satellite.select.async_select_option(self.pipeline.name)
        stage = assist_pipeline.PipelineStage.WAKE_WORD
        audio = parts[0] if hasattr(parts[0], "__aiter__") else open_microphone(*parts)
        turn = await satellite.say(audio, start_stage=stage)
        assert turn.error is None
        await self.house.settle()
        return turn

    async def teach_name(self, *takes):
        for samples in takes:
            self.profile.teach_next(WAKE)
            await self.say(samples)

    async def teach(self, samples, entity_id, *, at=None):
        """Teach "on" by the wall switch, and leave the device off again."""
        await self.say(samples, at=at)
        assert self.house.state(entity_id) == "off"
        await self.house.wall(entity_id, "turn_on")
        await self.house.switch_off_later(entity_id)

    async def restart(self):
        assert await self.hass.config_entries.async_reload(self.entry.entry_id)
        assert await self.profile.async_wait_ready()
        await self.house.settle()

    async def set_options(self, **options):
        self.hass.config_entries.async_update_entry(
            self.entry, options={**self.entry.options, **options}
        )
        await self.restart()

    async def _add_wyoming_pipeline(self):
        entities = er.async_entries_for_config_entry(
            er.async_get(self.hass), self.wyoming_entry.entry_id
        )
        by_domain = {entity.domain: entity.entity_id for entity in entities}
        settings = {
            **self.pipeline.to_json(),
            "stt_engine": by_domain["stt"],
            "conversation_engine": by_domain["conversation"],
            "wake_word_entity": by_domain["wake_word"],
            "wake_word_id": "taught_name",
            "name": self.wyoming_entry.title,
            "conversation_language": "en",
        }
        del settings["id"]
        data = await assist_pipeline.async_setup_pipeline_store(self.hass)
        return await data.pipeline_store.async_create_item(settings)
