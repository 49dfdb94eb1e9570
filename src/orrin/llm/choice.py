"""The user's choice of provider and budget. A change is saved, and holds from the next call."""

import threading
from collections.abc import Mapping
from pathlib import Path

from pydantic import ValidationError

from orrin.base.errors import InputError
from orrin.base.home import write_privately
from orrin.base.providers import Provider
from orrin.base.settings import Settings, overriding_variable, saved_settings
from orrin.base.settings.editing import edited
from orrin.base.settings.fields import LlmSettings
from orrin.llm.endpoints import PROFILES, Endpoint
from orrin.llm.results import LlmError, Problem

_OF_A_PROVIDER = ("llm_model", "llm_base_url")


class Choice:
    def __init__(self, file: Path, settings: Settings) -> None:
        self._file = file
        self._changing = threading.Lock()
        values = {name: getattr(settings, name) for name in LlmSettings.model_fields}
        if overriding_variable("llm_provider"):
            values |= dict.fromkeys(_saved_for_another(file, settings.llm_provider))
        self.settings = LlmSettings.model_construct(**values)

    def endpoint(self) -> Endpoint | LlmError:
        return _endpoint(self.settings)

    def use(self, provider: str | None, model: str = "", base_url: str = "") -> None:
        """Nothing carries over from the provider before. None turns the LLM off."""
        self._change(_naming(provider, model, base_url))

    def preview(self, provider: str, model: str = "", base_url: str = "") -> Endpoint | LlmError:
        """Where calls would go after `use`."""
        return _endpoint(self._changed(_naming(provider, model, base_url)))

    def set_model(self, model: str) -> None:
        self._change({"llm_model": model})

    def set_budget(self, tokens: int | None) -> None:
        self._change({"llm_daily_token_budget": tokens})

    def _change(self, changes: Mapping[str, object]) -> None:
        with self._changing:
            settings = self._changed(changes)
            values = settings.model_dump(mode="json")
            text = edited(self._file, {name: values[name] for name in changes})
            try:
                write_privately(self._file.resolve(), text)
            except OSError as error:
                raise InputError(f"cannot write {self._file}: {error.strerror}") from None
            self.settings = settings

    def _changed(self, changes: Mapping[str, object]) -> LlmSettings:
        try:
            settings = LlmSettings.model_validate(dict(self.settings) | dict(changes))
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][0]).removeprefix("llm_").replace("_", " ")
            message = problem["msg"].removeprefix("Value error, ")
            raise InputError(f"bad {name}: {message}") from None
        for name in changes:
            is_changed = getattr(settings, name) != getattr(self.settings, name)
            if is_changed and (variable := overriding_variable(name)):
                raise InputError(f"{variable} is set, and outranks the file; unset it first")
        return settings


def _naming(provider: str | None, model: str, base_url: str) -> dict[str, object]:
    return {
        "llm_provider": provider,
        "llm_model": model.strip() or None,
        "llm_base_url": base_url.strip() or None,
    }


def _saved_for_another(file: Path, provider: Provider | None) -> list[str]:
    """A variable that names one provider must not inherit the address saved for another."""
    if str(saved_settings(file).get("llm_provider", provider)).strip().lower() == provider:
        return []
    return [name for name in _OF_A_PROVIDER if not overriding_variable(name)]


def _endpoint(settings: LlmSettings) -> Endpoint | LlmError:
    if (provider := settings.llm_provider) is None:
        return LlmError(Problem.DISABLED, "no provider is chosen; `orrin llm use` chooses one")
    profile = PROFILES[provider]
    address = settings.llm_base_url or profile.address
    endpoint = Endpoint(provider, address, settings.llm_model or profile.model)
    is_stray = overriding_variable("llm_base_url") and not overriding_variable("llm_provider")
    if is_stray and endpoint.needs_key:
        reason = (
            f"ORRIN_LLM_BASE_URL may be meant for another provider than {provider};"
            " unset it, or set ORRIN_LLM_PROVIDER too"
        )
        return LlmError(Problem.MISCONFIGURED, reason)
    objection = endpoint.objection()
    return LlmError(Problem.MISCONFIGURED, objection) if objection else endpoint
