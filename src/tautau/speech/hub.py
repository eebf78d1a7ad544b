"""Fetching models."""

from pathlib import Path

from huggingface_hub import hf_hub_download, try_to_load_from_cache

from tautau.errors import InputError


def fetch(repository: str, name: str) -> Path:
    """A model's file, from Hugging Face's cache. Only the first use needs the network."""
    if isinstance(cached := try_to_load_from_cache(repository, name), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(repository, name))
    except Exception as error:  # the hub's, the HTTP client's or the disk's
        raise InputError(
            f"Cannot fetch {name} of the speech model {repository} from Hugging Face "
            f"({type(error).__name__}). Try again with a network, or point HF_HOME at a copy of "
            "the cache from a machine that has it."
        ) from error
