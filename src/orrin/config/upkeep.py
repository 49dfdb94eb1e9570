"""Settings for backups and upkeep."""

from pydantic import BaseModel


class UpkeepSettings(BaseModel):
    pass
