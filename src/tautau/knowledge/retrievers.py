"""Putting a retriever together from its name and options. What needs NumPy is imported late."""

from typing import TYPE_CHECKING

from tautau.knowledge.bm25 import Bm25
from tautau.knowledge.configs import EMBEDDERS, LOCAL, LOCAL_RERANKER, OFFICIAL_RERANKER, Options
from tautau.knowledge.own import Own
from tautau.knowledge.ranking import Retriever
from tautau.models.model import Model
from tautau.world.library import Library

if TYPE_CHECKING:
    from tautau.knowledge.dense import Embedder

LOCAL_CANDIDATES = 20
CHAT_MINIMUM = 5


def retriever(name: str, library: Library, options: Options, reranked: bool = False) -> Retriever:
    """Builds its index, or reads it from the cache. Raises InputError or ModelError."""
    if ":" in name:
        return Own(name, library, options.model_extra or {})
    if reranked:
        return _reranked(name, library, options)
    if name == "bm25":
        return Bm25(library.documents)
    from tautau.knowledge.dense import Dense, Hybrid

    embedder = _embedder(options.embedding_model or EMBEDDERS[name], options)
    return (Hybrid if name == "hybrid" else Dense)(library.documents, embedder)


def served_models(name: str, options: Options, reranked: bool) -> list[Model]:
    """Those of a retriever's models that are called on a server."""
    models = []
    if name in EMBEDDERS:
        models.append(Model(options.embedding_model or EMBEDDERS[name], options.embedding_args))
    if reranked:
        models.append(Model(_reranker(name, options), options.reranker_args))
    return [model for model in models if not model.name.startswith(LOCAL)]


def _reranker(name: str, options: Options) -> str:
    is_keyless = EMBEDDERS.get(name, "").startswith(LOCAL)
    return options.reranker_model or (LOCAL_RERANKER if is_keyless else OFFICIAL_RERANKER)


def _embedder(model: str, options: Options) -> "Embedder":
    from tautau.knowledge.local import LocalEmbedder
    from tautau.knowledge.remote import RemoteEmbedder

    if model.startswith(LOCAL):
        return LocalEmbedder(model.removeprefix(LOCAL))
    return RemoteEmbedder(Model(model, options.embedding_args))


def _reranked(name: str, library: Library, options: Options) -> Retriever:
    from tautau.knowledge.cross_encoder import CrossEncoder
    from tautau.knowledge.remote import ChatRater, RerankEndpoint
    from tautau.knowledge.rerank import Rater, Reranked

    model = _reranker(name, options)
    candidates, minimum = options.candidates, options.reranker_min_score
    rater: Rater  # made first, so that a missing key is found before an index is paid for
    if is_small := model.startswith(LOCAL):
        rater, candidates = CrossEncoder(model.removeprefix(LOCAL)), candidates or LOCAL_CANDIDATES
    elif options.reranker_api == "rerank":
        rater = RerankEndpoint(Model(model, options.reranker_args))
    else:
        rater = ChatRater(Model(model, options.reranker_args))
        minimum = CHAT_MINIMUM if minimum is None else minimum
    first = retriever(name, library, options)
    return Reranked(first, library.by_id, rater, candidates, minimum, is_small)
