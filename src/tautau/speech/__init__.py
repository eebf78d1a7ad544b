"""Speech on one machine: text to samples in `synthesis`, and samples to text in `recognition`.

Samples are mono float32 from -1 to 1, at `audio.RATE`. `numbers` and `spelling` need no extra.
"""

from importlib import import_module
from importlib.util import find_spec

from tautau.errors import InputError


def require_extra(extra: str = "speech") -> None:
    if not all(map(find_spec, ("piper", "faster_whisper", "safetensors"))):
        raise InputError(f"Speech needs an extra: in the checkout, run pip install '.[{extra}]'.")


def require() -> None:
    """Fetches the voices and the recogniser. Call it before importing either."""
    require_extra()
    for part in ("synthesis", "recognition"):
        import_module(f"{__name__}.{part}").require()
