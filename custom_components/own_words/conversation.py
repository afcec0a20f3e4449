"""The conversation entity: it hands what was heard to the profile to act on."""

from dataclasses import replace
from typing import Literal, override

from homeassistant.components import assist_satellite, conversation
from homeassistant.const import ATTR_SUPPORTED_FEATURES, MATCH_ALL
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .engine.decision import Verdict
from .entity import OwnWordsEntity
from .responses import to_response
from .runs import Speaker
from .runtime import OwnWordsEntry
from .teaching.exchange import Caller, Reply, Utterance

PARALLEL_UPDATES = 0


async def async_setup_entry(
    _hass: HomeAssistant,
    entry: OwnWordsEntry,
    async_add_entities: AddConfigEntryEntitiesCallback,
) -> None:
    """Add the profile's conversation agent."""
    async_add_entities([OwnWordsAgent(entry, conversation.DOMAIN)])


class OwnWordsAgent(OwnWordsEntity, conversation.ConversationEntity):
    """Answers speech that the profile's speech-to-text entity heard."""

    _attr_name = None
    _attr_supported_features = conversation.ConversationEntityFeature.CONTROL

    @property
    @override
    def supported_languages(self) -> Literal["*"]:
        return MATCH_ALL

    @override
    async def _async_handle_message(
        self,
        user_input: conversation.ConversationInput,
        chat_log: conversation.ChatLog,
    ) -> conversation.ConversationResult:
        heard = self._runtime.runs.async_take_utterance(
            chat_log.conversation_id, user_input.text
        )
        if heard is None:
            reply = Reply(self._runtime.profile.say("not_heard"), failed=True)
        else:
            caller = Caller(
                user_input.context, user_input.satellite_id, user_input.device_id
            )
            reply = await self._async_respond(*heard, caller)
        chat_log.async_add_assistant_content_without_tools(
            conversation.AssistantContent(user_input.agent_id, reply.text)
        )
        return conversation.ConversationResult(
            to_response(reply, user_input.language),
            chat_log.conversation_id,
            continue_conversation=reply.expects_answer,
        )

    async def _async_respond(
        self, speaker: Speaker, utterance: Utterance, caller: Caller
    ) -> Reply:
        profile = speaker.profile
        strays = (profile.say("heard.nothing"), profile.say("heard.unknown"))
        if speaker.is_unprompted and utterance.transcript in strays:
            # Thanks to a carer, or the television: no reply, and no lesson.
            await profile.async_respond(utterance, caller, learn=False)
            return Reply("")
        reply = await profile.async_respond(utterance, caller)
        if reply.expects_answer:
            self._runtime.runs.async_expect(Speaker(profile))
        elif (
            profile.settings.keep_listening
            and utterance.decision.verdict is Verdict.ACT
            and not reply.failed
            and self._can_reopen(caller.satellite_id)
        ):
            self._runtime.runs.async_expect(Speaker(profile, is_unprompted=True))
            return replace(reply, expects_answer=True)
        return reply

    def _can_reopen(self, satellite_id: str | None) -> bool:
        """Elsewhere the next speech follows a wake, and must not pass for a stray."""
        state = self.hass.states.get(satellite_id) if satellite_id else None
        features = state.attributes.get(ATTR_SUPPORTED_FEATURES, 0) if state else 0
        return bool(
            features & assist_satellite.AssistSatelliteEntityFeature.START_CONVERSATION
        )
