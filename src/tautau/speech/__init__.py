"""Speech on one machine: text to samples in `synthesis`, and samples to text in `recognition`.

Samples are mono float32 from -1 to 1, at `audio.RATE`. Only `numbers` works without the extra.
"""

from importlib import import_module
from importlib.util import find_spec

from tautau.errors import InputError


def require() -> None:
    """Fetches the voices and the recogniser. Call it before importing either."""
    if not all(map(find_spec, ("piper", "faster_whisper", "safetensors"))):
        raise InputError("Speech needs an extra: in the checkout, run pip install '.[speech]'.")
    for part in ("synthesis", "recognition"):
        import_module(f"{__name__}.{part}").require()
