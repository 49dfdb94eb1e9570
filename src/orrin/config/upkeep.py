"""Settings for backups and upkeep."""

from pydantic import BaseModel, Field


class UpkeepSettings(BaseModel):
    backups: int = Field(
        default=3, ge=0, le=100, description="How many automatic backups to keep; 0 takes none."
    )
