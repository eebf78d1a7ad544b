"""Models that run on this machine. They need the extra, and are downloaded on first use."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tautau.errors import InputError
from tautau.files import read_json
from tautau.knowledge.cache import Vectors
from tautau.knowledge.configs import NEEDS_EXTRA, has_local_models

MINILM, MINILM_SOURCE = "all-MiniLM-L6-v2", "Xenova/all-MiniLM-L6-v2"


@contextmanager
def loading(name: str) -> Iterator[None]:
    if not has_local_models():
        raise InputError(NEEDS_EXTRA)
    try:
        yield
    except Exception as error:  # the hub, ONNX Runtime and the tokenizer each have their own
        cause = f"{type(error).__name__}: {error}"[:500]
        raise InputError(f"The local model {name} cannot be loaded: {cause}") from None


def model_folder(name: str, weights: str) -> Path:
    """The folder of this name, or else the files of this repository of the Hugging Face hub."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if (folder := Path(name).expanduser()).is_dir():
        return folder
    files = (weights, "tokenizer.json", "tokenizer_config.json", "special_tokens_map.json")
    for file in (*files, "config.json"):
        kept = try_to_load_from_cache(name, file)
        path = kept if isinstance(kept, str) else hf_hub_download(name, file)
    return Path(path).parent


class LocalEmbedder:
    """all-MiniLM-L6-v2, a model of fastembed's list, or a mean-pooling ONNX model."""

    reads_passages = True

    def __init__(self, name: str) -> None:
        self.identity = self._name = MINILM_SOURCE if name == MINILM else name

    @cached_property
    def _model(self) -> Any:
        with loading(self._name):
            return _embedding_model(self._name)

    def embed(self, texts: Sequence[str], *, queries: bool = False) -> Vectors:
        # One at a time: padding costs more than a batch saves, and would change the last digits.
        embed = self._model.query_embed if queries else self._model.passage_embed
        return np.array(list(embed(texts, batch_size=1)), np.float32)


@cache
def _embedding_model(name: str) -> Any:
    from fastembed import TextEmbedding
    from fastembed.common.model_description import ModelSource, PoolingType

    # One thread: conversations search side by side, and ONNX Runtime's idle threads spin.
    if name.lower() in (model["model"].lower() for model in TextEmbedding.list_supported_models()):
        return TextEmbedding(name, threads=1)
    folder = model_folder(name, "onnx/model.onnx")
    width = read_json(folder / "config.json")["hidden_size"]
    TextEmbedding.add_custom_model(name, PoolingType.MEAN, True, ModelSource(hf=name), width)
    return TextEmbedding(name, threads=1, specific_model_path=str(folder))
