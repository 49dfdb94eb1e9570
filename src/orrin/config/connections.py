"""Settings of the journal and of plug-ins."""

from pydantic import BaseModel, Field


class ConnectionSettings(BaseModel):
    journal: bool = Field(default=False, description="Follow the systemd journal.")
    journal_units: str | None = Field(
        default=None, description="Follow only these system units, separated by commas."
    )
    journal_directory: str | None = Field(
        default=None, description="Follow the journal files in this folder, not the machine's own."
    )
    plugins: bool = Field(default=True, description="Off: no plug-in is loaded.")
    disabled_plugins: str | None = Field(
        default=None, description="Plug-ins to leave out, separated by commas."
    )
    plugin_timeout: float = Field(
        default=30, gt=0, le=60, description="Seconds for a plug-in to load, or to read a sensor."
    )
    plugin_cycle_timeout: float = Field(
        default=5, gt=0, le=30, description="Seconds for a plug-in's function or peer to answer."
    )
