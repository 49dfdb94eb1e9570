"""Settings of the loop, memory and the page."""

from datetime import tzinfo
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field
from tzlocal import get_localzone


class CoreSettings(BaseModel):
    cycle_sleep: float = Field(
        default=1, gt=0, le=3600, description="Seconds between cycles while something is going on."
    )
    idle_sleep: float = Field(
        default=30, gt=0, le=3600, description="Seconds between cycles when all is quiet."
    )
    max_silent_cycles: int = Field(
        default=120, ge=1, description="Deliberate at least once in this many cycles."
    )
    ignition_gate: bool = Field(default=True, description="Off: every cycle deliberates.")
    workspace_prior: bool = Field(
        default=True, description="The workspace's winner is a prior on the choice of function."
    )
    conflict_recruit: bool = Field(
        default=True,
        description="A near tie over what to attend to, or to do, recruits the inner loop.",
    )
    workspace_writeback: bool = Field(
        default=True, description="The winner nudges control signals and primes its theme."
    )
    binding: bool = Field(
        default=True, description="Events that share a time and an entity compete as one."
    )
    hysteresis: bool = Field(default=True, description="What last won the workspace is favoured.")
    inner_loop: bool = Field(
        default=True, description="A deliberate cycle looks for explanations and evidence."
    )
    delayed_credit: bool = Field(
        default=True, description="Ratings and other late rewards change learned values."
    )
    cost_prediction: bool = Field(
        default=True, description="A function's learned cost counts against it."
    )
    selection: Literal["bandit", "fixed", "random"] = Field(
        default="bandit",
        description="To compare with: `fixed` does what the winner calls for, `random` anything.",
    )
    stuck_after: float = Field(
        default=120, ge=1, description="Seconds in one step before a worker counts as stuck."
    )
    embeddings: bool = Field(default=True, description="Off: recall goes by keywords alone.")
    embedding_model: str = Field(
        default="Xenova/all-MiniLM-L6-v2",
        min_length=1,
        description="A sentence encoder in ONNX form: a repository on huggingface.co, or a folder.",
    )
    longest_read: float = Field(
        default=60, gt=0, le=3600, description="Seconds that reading one document may take."
    )
    port: int = Field(
        default=7717, ge=0, le=65535, description="Loopback port of the page and API; 0 for any."
    )
    time_zone: ZoneInfo | None = Field(
        default=None, description="Your time zone, such as `Europe/Berlin`. Unset: the system's."
    )

    @property
    def zone(self) -> tzinfo:
        return self.time_zone or get_localzone()
