"""What a reply used and cost. What is not known stays None."""

from typing import Any

from tautau.errors import InputError
from tautau.models.model import PRICES, Model
from tautau.models.wires.base import at
from tautau.world.data import Json
from tautau.world.transcript import Usage

_PRICE_LISTS = {"gemini": "google", "vertex_ai": "google", "bedrock": "aws", "xai": "x-ai"}
_ABSURD = 10**12  # tokens or dollars: the server does not know
_unpriced: set[str] = set()


def usage_of(role: str, model: Model, usage: Json) -> Usage:
    """`usage` is as Chat Completions states it."""
    read, wrote = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    if read is None or wrote is None:
        return Usage(role, model.name)
    # Some servers leave reasoning out of the completion count, though not out of the total.
    wrote = max(wrote, (_count(usage.get("total_tokens")) or 0) - read)
    details = usage.get("prompt_tokens_details")
    cached = _count(at(details, "cached_tokens"))
    stored = _count(at(details, "cache_write_tokens") or usage.get("cache_creation_input_tokens"))
    billed = usage.get("cost")  # OpenRouter states it
    if not (isinstance(billed, int | float) and 0 <= billed < _ABSURD):
        billed = price(model, read, wrote, cached or 0, stored or 0)
    return Usage(role, model.name, read, wrote, billed)


def _count(value: Any) -> int | None:
    return value if type(value) is int and 0 <= value < _ABSURD else None


def price(model: Model, read: int, wrote: int, cached: int = 0, stored: int = 0) -> float | None:
    """In dollars. Of the tokens read, some came from the provider's cache and some went into it."""
    rates = [rate for name in PRICES if isinstance(rate := model.settings.get(name), int | float)]
    if len(rates) == len(PRICES):
        return read * rates[0] + wrote * rates[1]
    if model.name in _unpriced:
        return None
    import genai_prices  # slow to import, and not every run calls a model

    cached = min(cached, read)
    used = genai_prices.Usage(
        input_tokens=read,
        output_tokens=wrote,
        cache_read_tokens=cached,
        cache_write_tokens=min(stored, read - cached),
    )
    provider = _PRICE_LISTS.get(model.provider or "", model.provider)
    try:
        listed = genai_prices.calc_price(used, model.served_name, provider_id=provider)
    except LookupError:
        _unpriced.add(model.name)
        return None
    return float(listed.total_price)


def require_price(model: Model, flag: str, role: str) -> None:
    """For a limit in dollars. OpenRouter states the cost of each call."""
    if model.provider != "openrouter" and price(model, 1, 1) is None:
        raise InputError(
            f"{flag}: the price of {model.name} is not known. Give it in "
            f"--{role}-llm-args, as {' and '.join(PRICES)} in dollars."
        )
