"""Settings for other programs' connections."""

from pydantic import BaseModel


class ConnectionSettings(BaseModel):
    pass
