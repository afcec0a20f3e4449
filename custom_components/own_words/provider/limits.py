"""What the server allows a client. docs/wyoming.md states each of these."""

from typing import Final

HEADER_BYTES: Final = 64 * 1024
PART_BYTES: Final = 2 * 1024 * 1024
"""For an event's data, and again for its payload."""

IDLE_SECONDS: Final = 30
"""For a whole event to arrive, and for a client to take one of ours."""

CONNECTION_SECONDS: Final = 600
"""Counted afresh from each chunk of a wake stream."""

AUDIO_SECONDS: Final = 300
"""For a command. A wake stream is endless."""

LEFTOVER_SECONDS: Final = 3
"""From a detection to the request that gets the audio after the name."""

LEFTOVER_AUDIO_SECONDS: Final = 20

CLIENTS: Final = 16
"""On this machine, and again from the network, which so cannot crowd us out."""

RATES: Final = range(1_000, 768_001)
WIDTHS: Final = range(1, 5)
CHANNELS: Final = range(1, 65)

CLAIM_SECONDS: Final = 10
"""From a transcript to its intent, and from that to the use of its token."""

WAITING_UTTERANCES: Final = 16
"""For each of those steps, shared out like CLIENTS; the oldest gives way."""


class RefusedError(Exception):
    """A client broke the protocol or a limit, and is told so before we hang up."""

    def __init__(self, code: str, text: str) -> None:
        super().__init__(text)
        self.code = code
