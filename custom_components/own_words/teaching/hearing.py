"""Feeds a stream of audio to the engine until the utterance ends."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Callable

import numpy as np

from ..engine.audio import Samples
from ..engine.endpointer import Patience
from ..engine.listening import Heard, Listening
from ..engine.recogniser import Recogniser
from ..engine.situation import Situation
from ..engine.voice import STEP
from .worker import Priority, Worker

STALL_SECONDS = 5
"""A stream that sends nothing for this long has ended."""

_SLACK_SECONDS = 15
_BATCH_BYTES = 2 * STEP
"""What the engine takes at a time: less is no use to it, and more would delay it."""


async def async_listen(
    audio: AsyncIterable[bytes],
    worker: Worker,
    listener: tuple[Recogniser, Situation, Patience],
    is_our_voice: Callable[[], bool],
) -> Heard:
    """Return what a stream held. What arrives while we are talking is silenced."""
    patience = listener[-1]
    listening = await worker.run(Priority.COMMAND, Listening, *listener)
    longest = patience.wait_seconds + patience.speech_seconds + patience.pause_seconds
    chunks = aiter(audio)
    pending = bytearray()
    loop = asyncio.get_running_loop()
    # A stream that only trickles would take for ever to reach the limits in samples.
    give_up = loop.time() + longest + _SLACK_SECONDS
    is_open = True
    while is_open:
        deadline = min(loop.time() + STALL_SECONDS, give_up)
        is_open = await _async_fill(pending, chunks, deadline) and loop.time() < give_up
        samples = _take_samples(pending, _BATCH_BYTES if is_open else 2)
        if is_our_voice():
            samples = np.zeros_like(samples)
        if samples.size and await worker.run(Priority.COMMAND, listening.feed, samples):
            break
    return await worker.run(Priority.COMMAND, listening.finish)


async def _async_fill(
    pending: bytearray, chunks: AsyncIterator[bytes], deadline: float
) -> bool:
    """Gather a batch, and return whether more may follow."""
    try:
        async with asyncio.timeout_at(deadline):
            while len(pending) < _BATCH_BYTES:
                chunk = await anext(chunks)
                pending += chunk
                if not chunk:
                    await asyncio.sleep(0)
    except StopAsyncIteration, TimeoutError:
        return False
    return True


def _take_samples(pending: bytearray, unit_bytes: int) -> Samples:
    whole = len(pending) - len(pending) % unit_bytes
    samples = np.frombuffer(bytes(pending[:whole]), np.int16)
    del pending[:whole]
    return samples
