"""Settings for skills."""

from pydantic import BaseModel, Field


class SkillSettings(BaseModel):
    own_skills: bool = Field(
        default=True, description="Off: Orrin writes a skill only when you ask for one."
    )
    bubblewrap: bool = Field(
        default=True, description="Run the sandbox inside bubblewrap, where that works."
    )
