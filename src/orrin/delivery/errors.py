"""Why a channel did not take a message."""

_REFUSALS = {400, 413, 414, 422}
_DENIALS = {401, 403, 404, 410}


class DeliveryError(Exception):
    """Its message never holds the channel's URL."""


class RefusedError(DeliveryError):
    """The service will never take this message."""


class DeniedError(DeliveryError):
    """Trying again will not help. The fault may be the URL's, or only this message's."""


class RateLimitError(DeliveryError):
    def __init__(self, seconds: float) -> None:
        super().__init__("the service has asked for fewer messages")
        self.seconds = seconds


def error_for(status: int | None) -> DeliveryError:
    text = f"the service did not accept it{f' (HTTP {status})' * bool(status)}"
    if status in _REFUSALS:
        return RefusedError(text)
    return DeniedError(text) if status in _DENIALS else DeliveryError(text)
