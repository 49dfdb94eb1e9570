"""Settings for the LLM."""

from pydantic import BaseModel


class LlmSettings(BaseModel):
    pass
