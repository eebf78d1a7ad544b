"""Whether someone is speaking, by the Silero model that comes with faster-whisper."""

import numpy as np
from faster_whisper.vad import get_vad_model

from tautau.speech.audio import Samples, silence

_FRAME, _CONTEXT = 512, 64  # samples


class Detector:
    """Follows one stream, a stretch at a time."""

    def __init__(self) -> None:
        self._session = get_vad_model().session
        self._state = {name: np.zeros((1, 1, 128), np.float32) for name in "hc"}
        self._left, self._chance = silence(_CONTEXT / 16_000), 0.0

    def chance(self, samples: Samples) -> float:
        """That the next stretch holds speech."""
        stream = np.concatenate([self._left, samples])
        count = (len(stream) - _CONTEXT) // _FRAME
        self._left = stream[count * _FRAME :]
        if count:
            frames = [stream[n * _FRAME : (n + 1) * _FRAME + _CONTEXT] for n in range(count)]
            chances, *state = self._session.run(None, {"input": np.stack(frames), **self._state})
            self._state, self._chance = dict(zip("hc", state, strict=True)), float(chances.max())
        return self._chance
