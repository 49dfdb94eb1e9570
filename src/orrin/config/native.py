"""Settings for the native model."""

from pydantic import BaseModel


class NativeSettings(BaseModel):
    pass
