"""Speaks to an assistant over Home Assistant's websocket, as the phone app does."""

import asyncio
import itertools
import time
from dataclasses import dataclass

import numpy as np

from custom_components.own_words.engine.audio import SAMPLE_RATE, Samples

from ..demo.client import Client, Json, MissError

_CHUNK = 512
_TAIL = np.zeros(SAMPLE_RATE // 2, np.int16)
_PATIENCE_SECONDS = 60


@dataclass(slots=True)
class Outcome:
    """What came of one utterance. Times are from time.perf_counter."""

    began: float = 0
    called: float | None = None
    """When the service call was announced, if there was one."""
    entity_id: str | None = None


async def speak(
    client: Client, assistant: Json, samples: Samples, *, is_live: bool
) -> Outcome:
    """Stream a clip: live and then silent until Own Words ends it, or all at once."""
    outcome = Outcome()
    async with (
        asyncio.timeout(_PATIENCE_SECONDS),
        client.socket() as socket,
        asyncio.TaskGroup() as tasks,
    ):

        async def stream(handler: bytes) -> None:
            outcome.began = time.perf_counter()
            if not is_live:
                await socket.send_bytes(handler + samples.tobytes() + _TAIL.tobytes())
                await socket.send_bytes(handler)
                return
            for end in itertools.count(_CHUNK, _CHUNK):
                # A microphone sends a chunk once its last sample has been spoken.
                due = outcome.began + end / SAMPLE_RATE
                await asyncio.sleep(due - time.perf_counter())
                chunk = samples[end - _CHUNK : end].tobytes().ljust(2 * _CHUNK, b"\0")
                await socket.send_bytes(handler + chunk)

        await socket.send_json(
            {"id": 1, "type": "subscribe_events", "event_type": "call_service"}
        )
        await socket.send_json(
            {
                "id": 2,
                "type": "assist_pipeline/run",
                "pipeline": assistant["id"],
                # Or Home Assistant would keep a chat for every run, for five minutes.
                "conversation_id": f"benchmark {assistant['id']}",
                "start_stage": "stt",
                "end_stage": "intent",
                "input": {"sample_rate": SAMPLE_RATE},
            }
        )
        while True:
            match await socket.receive_json():
                case {"success": False, "error": error} | {
                    "event": {"type": "error", "data": error}
                }:
                    raise MissError(f"The pipeline failed: {error}")
                case {"event": {"type": "run-start", "data": {"runner_data": runner}}}:
                    handler = bytes([runner["stt_binary_handler_id"]])
                    streaming = tasks.create_task(stream(handler))
                case {"event": {"type": "stt-end"}}:
                    streaming.cancel()
                case {"event": {"data": {"service_data": {"entity_id": target}}}}:
                    outcome.called = time.perf_counter()
                    outcome.entity_id = target if isinstance(target, str) else target[0]
                case {"event": {"type": "run-end"}}:
                    return outcome
