"""What a server's error means for the request and for the run. Status alone does not tell."""

import json
import re
import time
from collections.abc import Mapping
from email.utils import parsedate_to_datetime
from typing import Any

from tautau.models.keys import shortened
from tautau.models.model import ModelError, Trouble
from tautau.models.wires.base import at

QUOTED = 600  # characters of a server's error
LONGEST_WAIT = 300.0  # a server that asks for more has shut us out


def _any(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(patterns), re.I)


_OVERFLOW = _any(
    r"context[_ ](length|window|size|limit)|maximum (context|model length|prompt length)",
    r"(prompt|input) (is )?too long|too many (input )?tokens|maximum input length",
    r"exceeds the maximum number of tokens|input tokens exceed|exceeded model token limit",
    r"`inputs` tokens \+ `max_new_tokens`",
)
# OpenAI says these with 429, and Anthropic, Google and xAI with 400.
_ACCOUNT = _any(
    r"insufficient_quota|billing_hard_limit|spend_limit_(exceeded|reached)|usage_limit_exceeded",
    r"credit[_ ]balance[_ ](is too low|exhausted)|specified (workspace )?API usage limits",
    r"API[_ ]key[_ ](is )?(not valid|invalid|expired)|(incorrect|invalid)[_ ]API[_ ]key",
)
_FLAGGED = _any(r"flagged|moderation|guardrail|content[_ ](policy|filter|management)")
_INVALID = _any(r"invalid_(request|prompt)")
_UNSUPPORTED = _any(r"unsupported|not support|deprecated|unknown name|extra_forbidden")
_SAMPLING = re.compile(r"""['"`](temperature|top_p|seed)\\?['"`]""")
_HINT = re.compile(r"(?:try again|retry) in (\d+(?:\.\d+)?) ?(m?s)", re.I)


def failure(status: int, text: str, headers: Mapping[str, str]) -> ModelError:
    """The error for a reply that is no success."""
    trouble, wait = trouble_of(status, text), _wait_asked(text, headers)
    problem = f"HTTP {status}: {message_in(text)}"
    if status == 402 and wait is not None:  # OpenRouter's limit on the cost of requests in flight
        trouble = "throttled"
    if trouble in ("transient", "throttled"):
        if headers.get("x-should-retry") == "false":
            trouble = "lasting"
        elif wait is not None and wait > LONGEST_WAIT:
            trouble, problem = "fatal", f"{problem} (it asks for a wait of {wait:,.0f} s)"
    return ModelError(trouble, problem, wait)


def failure_within(error: Any) -> ModelError:
    """The error that a stream reports, or a reply whose status was 200."""
    text, code = json.dumps({"error": error}), at(error, "code")
    if type(code) is not int or not 400 <= code < 600:
        is_the_requests = _OVERFLOW.search(text) or _INVALID.search(text)
        code = 429 if "rate_limit" in text else 400 if is_the_requests else 500
    return ModelError(trouble_of(code, text), message_in(text), _wait_asked(text, {}))


def trouble_of(status: int, text: str) -> Trouble:
    text = text[: 10 * QUOTED]
    if status in (401, 402, 407) or _ACCOUNT.search(text):
        return "fatal"
    if status == 429:  # a request above the whole minute's allowance never fits
        return "rejected" if "Request too large" in text else "throttled"
    if _OVERFLOW.search(text):  # Together says it with 403, and some local servers with 500
        return "overflow"
    if status in (403, 404, 405) or 300 <= status < 400:
        return "rejected" if status == 403 and _FLAGGED.search(text) else "fatal"
    return "transient" if status in (408, 409, 425) or not 400 <= status < 500 else "rejected"


def unsupported(error: ModelError) -> str | None:
    """The sampling setting that the model refuses, as reasoning models do a temperature."""
    said = str(error)
    named = error.trouble == "rejected" and _UNSUPPORTED.search(said) and _SAMPLING.search(said)
    return named[1] if named else None


def message_in(text: str) -> str:
    """The server's own words, wherever its kind of server puts them."""
    try:
        body = json.loads(text)
        body = body[0] if isinstance(body, list) and body else body
    except (ValueError, RecursionError):
        body = None
    places = (at(body, "error", "message"), *(at(body, k) for k in ("error", "message", "detail")))
    said = next((each for each in places if each and isinstance(each, str)), None)
    if said is None:  # such as a proxy's page
        said = re.sub(r"<[^<>]*>", " ", text[:100_000]) if text.lstrip().startswith("<") else text
    elif isinstance(upstream := at(body, "error", "metadata", "raw"), str):
        said = f"{said}: {upstream}"
    return shortened(" ".join(said[:100_000].split()), QUOTED) or "(empty)"


def _wait_asked(text: str, headers: Mapping[str, str]) -> float | None:
    for name, unit in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", value := headers.get(name, "").strip()):
            return float(value) * unit
    try:
        return max(0.0, parsedate_to_datetime(value).timestamp() - time.time())
    except (ValueError, OverflowError):
        hint = _HINT.search(text[: 10 * QUOTED])
        return float(hint[1]) / (1000 if hint[2].lower() == "ms" else 1) if hint else None
