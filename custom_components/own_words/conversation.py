"""The conversation entity: it hands what was heard to the profile to act on."""

from typing import Literal, override

from homeassistant.components import conversation
from homeassistant.const import MATCH_ALL
from homeassistant.core import HomeAssistant
from homeassistant.helpers.entity_platform import AddConfigEntryEntitiesCallback

from .entity import OwnWordsEntity
from .responses import to_response
from .runtime import OwnWordsEntry
from .teaching.exchange import Caller, Reply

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
        utterance = self._runtime.runs.async_take_utterance(
            chat_log.conversation_id, user_input.text
        )
        if utterance is None:
            reply = Reply(self._runtime.profile.say("not_heard"), failed=True)
        else:
            caller = Caller(
                user_input.context, user_input.satellite_id, user_input.device_id
            )
            reply = await self._runtime.profile.async_respond(utterance, caller)
        chat_log.async_add_assistant_content_without_tools(
            conversation.AssistantContent(user_input.agent_id, reply.text)
        )
        return conversation.ConversationResult(
            to_response(reply, user_input.language),
            chat_log.conversation_id,
            continue_conversation=reply.expects_answer,
        )
