"""Settings for the native model."""

from pydantic import BaseModel, Field


class NativeSettings(BaseModel):
    native_daily_minutes: float = Field(
        default=10,
        ge=0,
        le=1440,
        description="CPU minutes a day for training the native model; 0 to train only on request.",
    )
    native_niceness: int = Field(
        default=10, ge=0, le=19, description="How readily training gives way to other programs."
    )
    native_surprise: bool = Field(
        default=True, description="The native model points out documents that are unlike the rest."
    )
    native_completions: bool = Field(
        default=True, description="The native model offers words in the message box."
    )
