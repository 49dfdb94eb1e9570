"""Settings for skills."""

from pydantic import BaseModel


class SkillSettings(BaseModel):
    pass
