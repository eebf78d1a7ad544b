"""Where a paid speech service is, its key, and what its refusals mean."""

import os
import re
from dataclasses import dataclass

from tautau.errors import InputError
from tautau.models.keys import redact
from tautau.models.trouble import QUOTED
from tautau.world.transcript import Failed, Failure


@dataclass(frozen=True)
class Service:
    prefix: str  # of its variables
    public: str

    def url(self) -> str:
        """The first variable lets calls go to another server than the same maker's chat models."""
        names = (f"{self.prefix}_VOICE_BASE_URL", f"{self.prefix}_BASE_URL")
        name = next((name for name in names if os.environ.get(name, "").strip()), None)
        url = os.environ[name].strip().rstrip("/") if name else self.public
        if not re.match(r"(?:http|ws)s?://[^/\s@]+(?:/\S*)?$", url, re.I):
            raise InputError(f"{name} must start with https:// or wss://, and hold no login.")
        return url

    def key(self) -> str:
        """Only the maker's own server is sure to want one."""
        name = f"{self.prefix}_API_KEY"
        key = os.environ.get(name, "").strip()
        if not key and self.url() == self.public:
            raise InputError(f"These calls need a key. Set {name}, in the environment or in .env.")
        if not (key.isascii() and key.isprintable()):
            raise InputError(f"{name} holds characters that no key has.")
        return key


def quoted(problem: str) -> str:
    """Cut only once keys are blotted out, since half of one would not be found."""
    return redact(problem, {})[:QUOTED]


def refusal(who: str, status: int, said: str) -> Failed:
    """A wrong key, model or voice dooms every call."""
    message = quoted(f"{who} answered {status}: {said}")
    is_fatal = status in (401, 402, 403, 404)
    return Failed(Failure("provider", message, outlook="fatal" if is_fatal else "retry"))
