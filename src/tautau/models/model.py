"""A model's name and settings, and the server and key that they resolve to."""

import os
import re
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from tautau.errors import InputError, TautauError
from tautau.models.wires import CHAT, MESSAGES, Wire
from tautau.world.data import Json

Trouble = Literal["transient", "throttled", "lasting", "rejected", "overflow", "fatal"]

# Providers that are called as OpenAI is, with their usual address. Others go through LiteLLM,
# which is used for Chat Completions alone.
DIRECT = {
    "openai": "https://api.openai.com/v1",
    "openrouter": "https://openrouter.ai/api/v1",
    "hosted_vllm": None,
}
ANTHROPIC = "https://api.anthropic.com/v1"
PRICES = ("input_cost_per_token", "output_cost_per_token")  # in dollars, for an unlisted model
_OPENAI_NAME = re.compile(r"(ft:)?(gpt-|chatgpt-|o\d)")
_NOT_SENT = ("api_base", "base_url", "api_key", "extra_headers", "extra_body", "timeout")
_OURS = ("prompt_cache",)
_LITELLM_ONLY = ("num_retries", "drop_params", *PRICES)


class ModelError(TautauError):
    """`transient` and `throttled` may pass. The server fails a `lasting` request, and the request
    itself is at fault in `rejected` and `overflow`. `fatal` dooms all."""

    def __init__(self, trouble: Trouble, message: str, retry_after: float | None = None) -> None:
        super().__init__(message)
        self.trouble, self.retry_after = trouble, retry_after


@dataclass(frozen=True)
class Endpoint:
    url: str
    key: str | None = field(repr=False)
    key_variable: str
    is_public: bool  # the provider's own server, which always wants a key

    @property
    def place(self) -> str:
        """The address without any credentials, for messages."""
        parts = urlsplit(self.url)
        return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}"


@dataclass(frozen=True)
class Model:
    """Named as LiteLLM names it. `settings` are sent with every request."""

    name: str
    settings: Json = field(default_factory=dict, repr=False)

    @property
    def provider(self) -> str | None:
        provider, slash, _ = self.name.partition("/")
        if not slash and self.name.startswith("claude-"):
            return "anthropic"
        return provider if slash else "openai" if _OPENAI_NAME.match(self.name) else None

    @property
    def served_name(self) -> str:
        return self.name.partition("/")[2] or self.name

    @property
    def wire_settings(self) -> Json:
        sent = {
            k: v for k, v in self.settings.items() if k not in _NOT_SENT + _LITELLM_ONLY + _OURS
        }
        return {**sent, **self.settings.get("extra_body", {})}

    @property
    def litellm_settings(self) -> Json:
        return {k: v for k, v in self.settings.items() if k not in _OURS}

    def speaks(self, wire: Wire) -> bool:
        """Whether requests in this format can be sent to it. They are never translated."""
        if wire is CHAT:
            return True
        endpoint = self.endpoint(wire)
        return endpoint is not None and (wire, endpoint.url) != (MESSAGES, DIRECT["openai"])

    def endpoint(self, wire: Wire = CHAT) -> Endpoint | None:
        """Where to send its requests, or None if they go through LiteLLM."""
        providers = {**DIRECT, "anthropic": ANTHROPIC} if wire is MESSAGES else DIRECT
        if self.provider not in providers:
            return None
        prefix, public = self.provider.upper(), providers[self.provider]
        url = (
            self.settings.get("api_base")
            or self.settings.get("base_url")
            or os.environ.get(f"{prefix}_BASE_URL")
            or os.environ.get(f"{prefix}_API_BASE")
            or public
        )
        if not isinstance(url, str) or not re.match(r"https?://[^/\s]", url.strip(), re.I):
            raise InputError(
                f"{self.name} needs a server address that starts with http:// or https://. "
                f"Set {prefix}_BASE_URL, or api_base in the model's arguments."
            )
        url, variable = url.strip().rstrip("/"), f"{prefix}_API_KEY"
        if self.provider == "anthropic":  # its address is usually written without the version
            url = url.removesuffix("/messages").removesuffix("/v1") + "/v1"
        key = str(self.settings.get("api_key", os.environ.get(variable)) or "").strip()
        return Endpoint(url, key or None, variable, url == public)
