"""The menu: the models that a submission may call, their prices in credits, and their routes."""

import os
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from tautau.files import ANY_CASE, read_toml, validate
from tautau.models.keys import without_keys
from tautau.models.model import Model
from tautau.world.data import Json

Rate = Annotated[float, Field(ge=0, allow_inf_nan=False)]
Bucket = Literal["large", "medium", "small"]
# Credits per million tokens, in and out.
BUCKETS: dict[Bucket, tuple[float, float]] = {
    "large": (3.0, 15.0),
    "medium": (0.5, 3.2),
    "small": (0.25, 1.6),
}


class Entry(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, str_strip_whitespace=True)

    model: str | None = None  # as LiteLLM names it; by default, the entry's own name
    base_url: str | None = None
    api_key_env: str | None = None
    bucket: Annotated[Bucket | None, ANY_CASE] = None
    credits: tuple[Rate, Rate] | None = None
    pins: Json = {}

    @model_validator(mode="after")
    def _sound(self) -> Self:
        if (self.bucket is None) == (self.credits is None):
            raise ValueError(f"give either bucket ({', '.join(BUCKETS)}) or credits = [IN, OUT]")
        # A menu is copied into the run, and its pins into the kit.
        if without_keys({**self.pins, "url": self.base_url}) != {**self.pins, "url": self.base_url}:
            raise ValueError("a menu may hold no key: name its variable in api_key_env")
        return self

    @property
    def rates(self) -> tuple[float, float]:
        return self.credits or BUCKETS[self.bucket or "large"]

    def route(self, name: str) -> Model:
        target, settings = self.model or name, dict(self.pins)
        if self.base_url:
            target = target if self.model and "/" in target else f"openai/{target}"
            # The provider's usual key must not go to some other server.
            settings |= {"api_base": self.base_url, "api_key": ""}
        if self.api_key_env:
            settings["api_key"] = os.environ.get(self.api_key_env, "")
        return Model(target, settings)

    def missing_key(self, name: str) -> str | None:
        """The variable that this entry needs and lacks. LiteLLM is too slow to import and ask."""
        prefix = (self.route(name).provider or "").upper()
        own_server = self.base_url or any(
            map(os.getenv, (f"{prefix}_BASE_URL", f"{prefix}_API_BASE"))
        )
        variable = self.api_key_env or (None if own_server or not prefix else f"{prefix}_API_KEY")
        return variable if variable and not os.environ.get(variable) else None


class Menu(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    models: dict[str, Entry]

    def public(self) -> Json:
        """What a builder may know: no routes."""
        return {
            name: {
                "credits_per_million_input_tokens": entry.rates[0],
                "credits_per_million_output_tokens": entry.rates[1],
                "pinned_settings": entry.pins,
            }
            for name, entry in self.models.items()
        }

    def without_keys(self) -> dict[str, list[str]]:
        """For each variable that is not set, the models that need it."""
        missing: dict[str, list[str]] = {}
        for name, entry in self.models.items():
            if variable := entry.missing_key(name):
                missing.setdefault(variable, []).append(name)
        return missing


def read_menu(path: Path) -> Menu:
    return validate(Menu, read_toml(path), path)


def default_menu() -> Menu:
    """The paper's shared menu."""
    return read_menu(Path(__file__).with_name("menu.toml"))
