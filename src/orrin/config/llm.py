"""Settings for the LLM."""

from typing import Annotated
from urllib.parse import urlsplit

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from orrin.values.llm import Provider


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
