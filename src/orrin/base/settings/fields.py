"""Every setting, with its default and its meaning."""

from datetime import tzinfo
from typing import Annotated, Literal
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field
from tzlocal import get_localzone

from orrin.base.providers import Provider


def _address(url: str) -> str:
    parts = urlsplit(url := url.strip())
    if parts.username or parts.password or parts.query or parts.fragment:
        raise ValueError("an address may hold no key, password or query")
    is_plain = url.isprintable() and " " not in url
    if not (is_plain and parts.scheme in ("http", "https") and parts.hostname and parts.port != 0):
        raise ValueError("give an address such as http://localhost:11434/v1")
    return url.rstrip("/").removesuffix("/chat/completions")


def _lowered(name: object) -> object:
    return name.strip().lower() if isinstance(name, str) else name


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
    rut_breaker: bool = Field(
        default=True, description="Running again and again without pay counts against a function."
    )
    selection: Literal["bandit", "dictionary", "fixed", "random"] = Field(
        default="bandit",
        description="To compare with: `fixed` does what the winner calls for, `dictionary` the same"
        " unless the last rating on its topic says otherwise, and `random` anything.",
    )
    stuck_after: float = Field(
        default=120, ge=1, description="Seconds in one step before a worker counts as stuck."
    )
    embeddings: bool = Field(
        default=True, description="Off: recall goes by keywords alone, and no model is downloaded."
    )
    embedding_model: str = Field(
        default="Xenova/all-MiniLM-L6-v2",
        min_length=1,
        description="A sentence encoder in ONNX form: a repository on huggingface.co, or a folder.",
    )
    reader: bool = Field(
        default=True, description="Off: answers go by structure and rules, which saves 500 MB."
    )
    reader_model: str = Field(
        default="deepset/roberta-base-squad2",
        min_length=1,
        description="A RoBERTa model for SQuAD 2.0: a repository on huggingface.co, or a folder.",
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


class LlmSettings(BaseModel):
    llm_provider: Annotated[Provider | None, BeforeValidator(_lowered)] = Field(
        default=None,
        description="`openai`, `anthropic`, `gemini` or `compatible`. Unset: no LLM is used.",
    )
    llm_model: str | None = Field(
        default=None,
        pattern=r"^[[:graph:]]{1,200}$",
        description="The model's name. Unset: a small one of the provider's.",
    )
    llm_base_url: Annotated[str, AfterValidator(_address)] | None = Field(
        default=None, description="The provider's address. Unset: its own; `compatible` needs one."
    )
    llm_daily_token_budget: int | None = Field(
        default=None, ge=0, lt=1 << 53, description="A hard cap on tokens a day. Unset: no cap."
    )
    llm_timeout: float = Field(
        default=60, gt=0, le=100, description="Seconds that one call to the LLM may take."
    )
    llm_tool_only: bool = Field(
        default=True, description="Only callers on the allowlist may use the LLM."
    )


class FeatureSettings(BaseModel):
    own_skills: bool = Field(
        default=True, description="Off: Orrin writes a skill only when you ask for one."
    )
    bubblewrap: bool = Field(
        default=True, description="Run the sandbox inside bubblewrap, where that works."
    )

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

    backups: int = Field(
        default=3, ge=0, le=100, description="How many automatic backups to keep; 0 takes none."
    )
