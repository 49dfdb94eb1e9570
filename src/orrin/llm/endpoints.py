"""Where a call goes, and what each provider needs."""

from dataclasses import dataclass
from functools import cache
from importlib.util import find_spec
from urllib.parse import urlsplit

from orrin.base.providers import Provider


@dataclass(frozen=True, slots=True)
class Sdk:
    module: str
    package: str


@dataclass(frozen=True, slots=True)
class Profile:
    address: str
    model: str
    key_variable: str
    sdk: Sdk | None = None


PROFILES = {
    Provider.OPENAI: Profile("https://api.openai.com/v1", "gpt-5.4-mini", "OPENAI_API_KEY"),
    Provider.ANTHROPIC: Profile(
        "https://api.anthropic.com",
        "claude-haiku-5-5",
        "ANTHROPIC_API_KEY",
        Sdk("anthropic", "anthropic"),
    ),
    Provider.GEMINI: Profile(
        "https://generativelanguage.googleapis.com",
        "gemini-flash-latest",
        "GOOGLE_API_KEY",
        Sdk("google.genai", "google-genai"),
    ),
    Provider.COMPATIBLE: Profile("", "default", "ORRIN_LLM_API_KEY"),
}


@dataclass(frozen=True, slots=True)
class Endpoint:
    provider: Provider
    address: str
    model: str

    @property
    def profile(self) -> Profile:
        return PROFILES[self.provider]

    @property
    def needs_key(self) -> bool:
        return self.provider is not Provider.COMPATIBLE

    @property
    def takes_jobs(self) -> bool:
        return self.provider in (Provider.OPENAI, Provider.COMPATIBLE)

    def objection(self) -> str:
        """Why nothing may be sent there, or nothing."""
        if not self.address:
            return "a compatible provider needs a base URL, such as http://localhost:11434/v1"
        for other, profile in PROFILES.items():
            is_theirs = urlsplit(profile.address).hostname == urlsplit(self.address).hostname
            if is_theirs and other is not self.provider and self.needs_key:
                return f"{self.address} is {other}'s address, and gets no key for {self.provider}"
        return ""


@cache
def is_installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ModuleNotFoundError:  # its parent is missing too
        return False
