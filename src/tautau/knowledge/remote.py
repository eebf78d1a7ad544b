"""Embeddings and ratings from OpenAI-compatible servers."""

import asyncio
import json
import math
import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import aiohttp
import numpy as np

from tautau.errors import InputError
from tautau.knowledge.cache import Vectors
from tautau.knowledge.spending import ROLE, charge
from tautau.knowledge.waiting import wait
from tautau.models import direct
from tautau.models.client import Client, check_key
from tautau.models.cost import usage_of
from tautau.models.keys import redact, without_keys
from tautau.models.model import Endpoint, Model, ModelError
from tautau.models.trouble import failure, message_in
from tautau.world.data import Json

T = TypeVar("T")
BATCH = 32  # texts in a request, which is the most that some servers take
LONGEST_TEXT = 20_000  # characters; OpenAI refuses an input of over 8,192 tokens
SECONDS, TRIES, PAUSE, LONGEST_PAUSE = 60.0, 4, 0.25, 30.0
_QWEN_QUERY = "Instruct: Given a web search query, retrieve relevant passages that answer the query"
_RATING = """\
Rate how useful the document is for the search query, from 0 (unrelated) to 10 (it answers the
query). Reply with the whole number alone.

<query>{query}</query>
<document>{text}</document>"""


class RemoteEmbedder:
    reads_passages = False

    def __init__(self, model: Model) -> None:
        self._model, self._endpoint = model, _endpoint(model)
        self.identity = [model.name, self._endpoint.place, without_keys(model.wire_settings)]

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> Vectors:
        if queries and "qwen3-embedding" in self._model.name.lower():
            texts = [f"{_QWEN_QUERY}\nQuery:{text}" for text in texts]
        rows: list[list[float]] = []
        for start in range(0, len(texts), BATCH):
            batch = [text[:LONGEST_TEXT] for text in texts[start : start + BATCH]]
            rows += self._batch(batch, len(rows[0]) if rows else None)
        return np.array(rows, np.float32)

    def _batch(self, texts: list[str], width: int | None) -> list[list[float]]:
        def read(reply: Json) -> list[list[float]]:
            rows = np.array(_in_order(reply["data"], "embedding", len(texts)), np.float32)
            if rows.ndim != 2 or not rows.size or width not in (None, rows.shape[1]):
                raise ValueError("vectors of uneven length")
            if not np.isfinite(rows).all():
                raise ValueError("a vector holds what is no number")
            return list(rows)

        body = {"input": texts, "encoding_format": "float"}
        return wait(_post(self._model, self._endpoint, "/embeddings", body, read))


class RerankEndpoint:
    """`POST /rerank`, as vLLM and llama.cpp serve it."""

    def __init__(self, model: Model) -> None:
        self._model, self._endpoint = model, _endpoint(model)

    def rate(self, query: str, texts: Sequence[str]) -> list[float]:
        def read(reply: Json) -> list[float]:
            scores = list(map(float, _in_order(reply["results"], "relevance_score", len(texts))))
            if not all(map(math.isfinite, scores)):
                raise ValueError("a score is no number")
            return scores

        body = {"query": query, "documents": list(texts), "top_n": len(texts)}
        return wait(_post(self._model, self._endpoint, "/rerank", body, read))


class ChatRater:
    """A chat model rates each text from 0 to 10."""

    def __init__(self, model: Model) -> None:
        check_key(model)
        self._model = model

    def rate(self, query: str, texts: Sequence[str]) -> list[float]:
        return wait(self._all(query, texts))

    async def _all(self, query: str, texts: Sequence[str]) -> list[float]:
        async with Client(PAUSE) as client:
            asked = (self._one(client, _RATING.format(query=query, text=text)) for text in texts)
            ratings = await asyncio.gather(*asked, return_exceptions=True)
        for rating in ratings:  # the original drops such a hit, and the agent takes the blame
            if isinstance(rating, BaseException):
                raise rating
        return [rating for rating in ratings if isinstance(rating, float)]

    async def _one(self, client: Client, prompt: str) -> float:
        request: Json = {"messages": [{"role": "user", "content": prompt}]}
        if self._model.served_name.startswith("gpt-5"):
            request["reasoning_effort"] = "low"
        for _ in range(TRIES):
            completion = await client.complete(self._model, request, ROLE)
            charge(completion.usage)
            said = str(completion.message.get("content") or "").rpartition("</think>")[2]
            if number := re.search(r"\d+(\.\d+)?", said):
                return min(10.0, float(number[0]))
        raise ModelError("transient", f"{self._model.name}: {TRIES} replies held no rating")


def _endpoint(model: Model) -> Endpoint:
    if model.endpoint() is None or (endpoint := check_key(model)) is None:
        raise InputError(
            f"{model.name} is no model for retrieval. Name openai/NAME, openrouter/NAME or "
            "hosted_vllm/NAME for an OpenAI-compatible server, or local/NAME."
        )
    return endpoint


def _in_order(items: list[Json], field: str, count: int) -> list[Any]:
    by_place = {item.get("index", place): item[field] for place, item in enumerate(items)}
    return [by_place[place] for place in range(count)]


async def _post(
    model: Model, endpoint: Endpoint, path: str, body: Json, read: Callable[[Json], T]
) -> T:
    body = {**body, **model.wire_settings, "model": model.served_name}
    tried = 0
    while True:
        try:
            return await _try(model, endpoint, path, body, read)
        except ModelError as error:
            trouble = "transient" if error.trouble == "throttled" else error.trouble
            if (tried := tried + 1) == TRIES or trouble != "transient":
                trouble = "fatal" if isinstance(error, direct.Unreachable) else trouble
                message = redact(f"{model.name}: {error}", model.settings)
                raise ModelError(trouble, message) from None
            await asyncio.sleep(min(LONGEST_PAUSE, error.retry_after or PAUSE * 2 ** (tried - 1)))


async def _try(
    model: Model, endpoint: Endpoint, path: str, body: Json, read: Callable[[Json], T]
) -> T:
    seconds = float(model.settings.get("timeout") or SECONDS)
    async with (
        aiohttp.ClientSession() as session,
        direct.send(session, model, endpoint, path, body, seconds) as reply,
    ):
        text = await direct.text_of(reply)
    if reply.status != 200:
        error = failure(reply.status, text, reply.headers)
        raise ModelError(error.trouble, f"{endpoint.place}{path} gave {error}", error.retry_after)
    try:
        value = read(parsed := json.loads(text))
        used = {"completion_tokens": 0, **(parsed.get("usage") or {})}
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        problem = f"{endpoint.place}{path} gave a reply of the wrong form: {message_in(text)}"
        raise ModelError("transient", problem) from None
    charge(usage_of(ROLE, model, used))
    return value
