"""Every other provider, through the LiteLLM extra. It is slow to import, so only used on need."""

import os
import re
from functools import cache
from importlib.util import find_spec
from typing import Any

from tautau.errors import InputError
from tautau.models.direct import Stalled, Unreachable
from tautau.models.keys import shortened
from tautau.models.model import Model, ModelError
from tautau.models.trouble import QUOTED, failure
from tautau.world.data import Json

_NO_SERVER = re.compile(r"Cannot connect to host|Connection error|Connect call failed")


@cache
def _litellm() -> Any:
    # Prices come from genai-prices, and .env is ours to load: neither should happen on import.
    os.environ.setdefault("LITELLM_LOCAL_MODEL_COST_MAP", "True")
    os.environ.setdefault("LITELLM_MODE", "PRODUCTION")
    import litellm

    litellm.suppress_debug_info = True
    return litellm


def check(model: Model) -> None:
    """Raises if the model cannot be called, without calling it."""
    if find_spec("litellm") is None:
        raise InputError(
            f"{model.name} needs the LiteLLM extra: in the checkout, run pip install '.[litellm]'. "
            f"For an OpenAI-compatible server, write openai/{model.served_name} instead."
        )
    try:
        _litellm().get_llm_provider(model.name)
    except _litellm().BadRequestError:
        raise InputError(
            f"No provider is known for the model {model.name!r}. Write PROVIDER/NAME, such as "
            f"openai/{model.served_name} for any OpenAI-compatible server."
        ) from None
    if "api_key" not in model.settings:
        missing = _litellm().validate_environment(model.name)["missing_keys"]
        if keys := [name for name in missing if name.endswith("_KEY")]:
            raise InputError(f"{model.name} needs a key: set {' or '.join(keys)}, or use .env.")


async def complete(model: Model, request: Json, seconds: float) -> Json:
    settings = {"drop_params": True, **request, **model.litellm_settings}
    settings |= {"model": model.name, "timeout": seconds, "num_retries": 0, "max_retries": 0}
    try:
        response = await _litellm().acompletion(**settings)
    except Exception as error:
        # LiteLLM gives a status to all that a provider can do; what has none is not theirs.
        status = getattr(error, "status_code", None)
        if not isinstance(status, int):
            raise
        raise _ours(error, status, seconds) from None
    reply: Json = response.model_dump(mode="json", exclude_none=True, warnings=False)
    return reply


def _ours(error: Exception, status: int, seconds: float) -> ModelError:
    text = str(error)
    if isinstance(error, _litellm().ContextWindowExceededError):
        return ModelError("overflow", shortened(text, QUOTED))
    if isinstance(error, _litellm().Timeout):
        return Stalled("transient", f"no reply within {seconds:g} s")
    if status >= 500 and _NO_SERVER.search(text):
        return Unreachable("transient", shortened(text, QUOTED))
    headers = getattr(error, "litellm_response_headers", None) or {}
    return failure(status, text, {name.lower(): value for name, value in headers.items()})
