"""OpenAI's Whisper weights, arranged once for CTranslate2. Its own converter would need PyTorch."""

import json
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from safetensors.numpy import load_file
from tokenizers import Tokenizer

from tautau.files import cache_folder
from tautau.speech.hub import fetch

_FORMAT = 1


def converted(name: str) -> Path:
    """The folder of a model such as "whisper-base", with 8-bit weights."""
    folder = cache_folder() / "speech" / f"{name}-{_FORMAT}"
    if not (folder / "model.bin").exists():
        folder.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder.parent) as scratch:
            _convert(f"openai/{name}", Path(scratch))
            folder.mkdir(exist_ok=True)
            for file in sorted(Path(scratch).iterdir(), key=lambda f: f.name == "model.bin"):
                file.replace(folder / file.name)  # the weights last, as the sign of a whole copy
    return folder


def _convert(repository: str, folder: Path) -> None:
    config = json.loads(fetch(repository, "config.json").read_bytes())
    hints = json.loads(fetch(repository, "generation_config.json").read_bytes())
    tokenizer = shutil.copyfile(fetch(repository, "tokenizer.json"), folder / "tokenizer.json")
    sizes = [
        f"{s}_{size}" for s in ("encoder", "decoder") for size in ("layers", "attention_heads")
    ]
    spec = WhisperSpec(*(config[size] for size in sizes))
    _fill(spec, load_file(fetch(repository, "model.safetensors")))

    known = Tokenizer.from_file(str(tokenizer))
    spec.register_vocabulary([known.id_to_token(n) for n in range(config["vocab_size"])])
    spec.config.suppress_ids = hints["suppress_tokens"]
    spec.config.suppress_ids_begin = hints["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(hints.get("lang_to_id", {}).values())
    spec.config.alignment_heads = hints["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    spec.save(str(folder))


def _fill(spec: Any, weights: dict[str, Any]) -> None:
    def linear(target: Any, *names: str) -> None:
        """Several projections become one. A key's has no bias."""
        parts = [weights[f"{name}.weight"] for name in names]
        biases = [
            weights.get(f"{name}.bias", np.zeros(len(part), part.dtype))
            for name, part in zip(names, parts, strict=True)
        ]
        target.weight, target.bias = np.concatenate(parts), np.concatenate(biases)

    def norm(target: Any, name: str) -> None:
        target.gamma, target.beta = weights[f"{name}.weight"], weights[f"{name}.bias"]

    def attention(target: Any, name: str, *groups: str) -> None:
        norm(target.layer_norm, f"{name}_layer_norm")
        for projection, group in zip(target.linear, (*groups, "out"), strict=True):
            linear(projection, *(f"{name}.{part}_proj" for part in group.split()))

    for side, root in ((spec.encoder, "model.encoder"), (spec.decoder, "model.decoder")):
        side.position_encodings.encodings = weights[f"{root}.embed_positions.weight"]
        norm(side.layer_norm, f"{root}.layer_norm")
        for number, layer in enumerate(side.layer):
            name = f"{root}.layers.{number}"
            attention(layer.self_attention, f"{name}.self_attn", "q k v")
            if side is spec.decoder:
                attention(layer.attention, f"{name}.encoder_attn", "q", "k v")
            norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            linear(layer.ffn.linear_0, f"{name}.fc1")
            linear(layer.ffn.linear_1, f"{name}.fc2")
    linear(spec.encoder.conv1, "model.encoder.conv1")
    linear(spec.encoder.conv2, "model.encoder.conv2")
    spec.decoder.embeddings.weight = weights["model.decoder.embed_tokens.weight"]
    spec.decoder.projection.weight = spec.decoder.embeddings.weight
