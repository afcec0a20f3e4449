"""Why something that a user asked for cannot be done."""

from homeassistant.exceptions import ServiceValidationError

from ..const import DOMAIN


class ObjectionError(ServiceValidationError):
    """The key is that of a message under "exceptions" in the translations."""

    def __init__(self, key: str, detail: str = "") -> None:
        super().__init__(
            translation_domain=DOMAIN,
            translation_key=key,
            translation_placeholders={"detail": detail},
        )
        self.detail = detail
