"""What a reply used and cost. What is not known stays None."""

from typing import Any

from tautau.models.model import Model
from tautau.world.data import Json
from tautau.world.transcript import Usage

_PRICE_LISTS = {"gemini": "google", "vertex_ai": "google", "bedrock": "aws", "xai": "x-ai"}
_unpriced: set[str] = set()


def usage_of(role: str, model: Model, reply: Json) -> Usage:
    usage = reply.get("usage")
    if not isinstance(usage, dict):
        return Usage(role, model.name)
    read, wrote = _count(usage.get("prompt_tokens")), _count(usage.get("completion_tokens"))
    if read is None or wrote is None:
        return Usage(role, model.name)
    # Some servers leave reasoning out of the completion count, though not out of the total.
    wrote = max(wrote, (_count(usage.get("total_tokens")) or 0) - read)
    details = usage.get("prompt_tokens_details")
    cached = _count(details.get("cached_tokens")) if isinstance(details, dict) else None
    billed = usage.get("cost")  # OpenRouter states it
    cost = billed if isinstance(billed, int | float) else _price(model, read, wrote, cached or 0)
    return Usage(role, model.name, read, wrote, cost)


def _count(value: Any) -> int | None:
    return value if type(value) is int and value >= 0 else None


def _price(model: Model, read: int, wrote: int, cached: int) -> float | None:
    if model.name in _unpriced:
        return None
    import genai_prices  # slow to import, and not every run calls a model

    used = genai_prices.Usage(
        input_tokens=read, output_tokens=wrote, cache_read_tokens=min(cached, read)
    )
    provider = _PRICE_LISTS.get(model.provider or "", model.provider)
    try:
        price = genai_prices.calc_price(used, model.served_name, provider_id=provider)
    except LookupError:
        _unpriced.add(model.name)
        return None
    return float(price.total_price)
