"""The retrieval configurations by name, and their options."""

from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from tautau.errors import unknown
from tautau.world.data import Json

LOCAL = "local/"
EMBEDDERS = {
    "openai_embeddings": "openai/text-embedding-3-large",
    "qwen_embeddings": "openrouter/qwen/qwen3-embedding-8b",
    "local_embeddings": f"{LOCAL}all-MiniLM-L6-v2",
    "hybrid": f"{LOCAL}all-MiniLM-L6-v2",
}
OFFICIAL_RERANKER, LOCAL_RERANKER = "openai/gpt-5.2", f"{LOCAL}cross-encoder/ms-marco-MiniLM-L6-v2"
NEEDS_EXTRA = "Local models need an extra. In tautau's folder: pip install '.[knowledge]'"

Count = Annotated[int, Field(gt=0, le=10_000)]


class Options(BaseModel):
    """`--retrieval-config-kwargs`. A user's own retriever gets the keys that are not named here."""

    model_config = ConfigDict(extra="allow", frozen=True)

    top_k: Count = 10
    grep_top_k: Count = 10
    case_sensitive: bool = False
    reranker_min_score: float | None = None  # 5 for a chat model's ratings; otherwise no minimum

    embedding_model: str | None = None
    embedding_args: Json = {}
    reranker_model: str | None = None
    reranker_args: Json = {}
    reranker_api: Literal["chat", "rerank"] = "chat"
    candidates: Count | None = None  # how many hits the reranker reads
    sandbox: str = "auto"


@dataclass(frozen=True)
class Config:
    name: str
    template: str  # the name of the official policy for these tools
    search: str | None = None  # the retriever behind KB_search
    reranked: bool = False
    grep: bool = False
    dense: str | None = None  # the retriever behind KB_search_dense, beside KB_search_bm25
    shell: Literal["read", "write"] | None = None
    inlined: Literal["all", "required"] | None = None

    @property
    def embeds(self) -> bool:
        return (self.search or self.dense) in EMBEDDERS


def _configs() -> Iterator[Config]:
    yield Config("no_knowledge", "no_knowledge")
    yield Config("full_kb", "full_kb", inlined="all")
    yield Config("golden_retrieval", "required_docs", inlined="required")
    for search in ("bm25", *EMBEDDERS):
        family = search.partition("_")[0]
        stem = f"classic_rag_{family}" if family in ("bm25", "openai", "qwen") else "classic_rag"
        for reranked in (False, True):
            name = search + "_reranker" * reranked
            yield Config(name, f"{stem}_no_grep", search, reranked)
            yield Config(f"{name}_grep", stem, search, reranked, grep=True)
    yield Config("grep_only", "grep_only", grep=True)
    yield Config("terminal_use", "agentic_search", shell="read")
    yield Config("terminal_use_write", "agentic_search_write", shell="write")
    for suffix, dense in (("", "openai"), ("-qwen", "qwen"), ("-local", "local")):
        yield Config(f"alltools{suffix}", "all_tools", dense=f"{dense}_embeddings", shell="read")


CONFIGS = {config.name: config for config in _configs()}


def config_named(name: str) -> Config:
    """One of CONFIGS, or a user's own retriever as `module:name`. Nothing is imported yet."""
    name = name.strip()
    if ":" in name:
        return Config(name, "classic_rag_no_grep", search=name)
    if name.lower() not in CONFIGS:
        raise unknown("retrieval configuration", name, CONFIGS)
    return CONFIGS[name.lower()]


def is_official(name: str, options: Json) -> bool:
    """Whether the original has this configuration, with these models."""
    is_ours = name not in CONFIGS or "local" in name or "hybrid" in name
    return not is_ours and options.keys().isdisjoint(("embedding_model", "reranker_model"))


def ignored(name: str, options: Json) -> list[str]:
    """The options that mean nothing to it. As in the original, they are no error."""
    return [] if ":" in name else [key for key in options if key not in Options.model_fields]


def has_local_models() -> bool:
    return all(map(find_spec, ("fastembed", "safetensors", "threadpoolctl")))
