"""A BERT cross-encoder, run with NumPy from its published weights, so that it needs no PyTorch."""

from collections.abc import Sequence

import numpy as np

from tautau.files import read_json
from tautau.knowledge.cache import Vectors
from tautau.knowledge.local import loading, model_folder

MOST_TOKENS = 256  # of a query and a text together


class CrossEncoder:
    def __init__(self, name: str) -> None:
        with loading(name):
            from safetensors.numpy import load_file
            from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]
            from tokenizers import Tokenizer

            # For the whole process. On a busy machine, BLAS threads spin as they wait for another.
            threadpool_limits(1, "blas")
            folder = model_folder(name, "model.safetensors")
            self._config = read_json(folder / "config.json")
            self._weights = {
                key.removeprefix("bert."): value.astype(np.float32)
                for key, value in load_file(folder / "model.safetensors").items()
            }
            if self._config["model_type"] != "bert" or len(self._weights["classifier.bias"]) != 1:
                raise ValueError("it is not a BERT model with one output")
            self._tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
            self._tokenizer.no_padding()
            self._tokenizer.enable_truncation(MOST_TOKENS)

    def rate(self, query: str, texts: Sequence[str]) -> list[float]:
        """Logits: above 0, the model takes the text to answer the query."""
        pairs = (self._tokenizer.encode(query, text) for text in texts)
        return [self._logit(pair.ids, pair.type_ids) for pair in pairs]

    def _logit(self, tokens: list[int], segments: list[int]) -> float:
        places = {"word": tokens, "position": list(range(len(tokens))), "token_type": segments}
        parts = [self._weights[f"embeddings.{k}_embeddings.weight"][at] for k, at in places.items()]
        states = self._normed("embeddings", parts[0] + parts[1] + parts[2])
        layers = self._config["num_hidden_layers"]
        for number in range(layers):
            # Of the last layer only the first token's state is read.
            wanted = states[:1] if number == layers - 1 else states
            states = self._layer(f"encoder.layer.{number}", wanted, states)
        pooled = np.tanh(self._linear("pooler.dense", states[0]))
        return float(self._linear("classifier", pooled)[0])

    def _layer(self, name: str, wanted: Vectors, states: Vectors) -> Vectors:
        def heads(part: str, of: Vectors) -> Vectors:
            projected = self._linear(f"{name}.attention.self.{part}", of)
            split = projected.reshape(len(of), self._config["num_attention_heads"], -1)
            return np.ascontiguousarray(split.swapaxes(0, 1))

        query, key, value = heads("query", wanted), heads("key", states), heads("value", states)
        affinity = (query * query.shape[-1] ** -0.5) @ key.swapaxes(1, 2)
        attention = np.exp(affinity - affinity.max(axis=-1, keepdims=True))
        gathered = (attention @ value) / attention.sum(axis=-1, keepdims=True)
        mixed = gathered.swapaxes(0, 1).reshape(wanted.shape)
        wanted = self._added(f"{name}.attention.output", mixed, wanted)
        x = self._linear(f"{name}.intermediate.dense", wanted)
        gelu = 0.5 * x * (1 + np.tanh(x * (0.7978846 + 0.0356774 * x * x)))  # NumPy has no erf
        return self._added(f"{name}.output", gelu, wanted)

    def _added(self, name: str, x: Vectors, residual: Vectors) -> Vectors:
        return self._normed(name, self._linear(f"{name}.dense", x) + residual)

    def _linear(self, name: str, x: Vectors) -> Vectors:
        y: Vectors = x @ self._weights[f"{name}.weight"].T + self._weights[f"{name}.bias"]
        return y

    def _normed(self, name: str, x: Vectors) -> Vectors:
        spread = np.sqrt(x.var(axis=-1, keepdims=True) + self._config["layer_norm_eps"])
        scale, shift = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        y: Vectors = (x - x.mean(axis=-1, keepdims=True)) / spread * scale + shift
        return y
