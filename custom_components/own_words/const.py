"""Names that several of the integration's files share."""

from typing import Final

DOMAIN: Final = "own_words"
