"""A voice run's own figures."""

from collections.abc import Iterable

from tautau.runs.store import Attempt, Store
from tautau.voice.metrics import interaction
from tautau.world.data import Json


def voice_figures(store: Store, attempts: Iterable[Attempt]) -> Json:
    """A call that a provider or the harness broke off says nothing of the agent."""
    voice = store.about("settings")["voice"]
    timelines = [t for a in attempts if a.gradable and (t := store.transcript(a).timeline)]
    return {
        "provider": voice.get("audio_native_provider"),
        "model": voice.get("audio_native_model"),
        "preset": voice.get("speech_complexity"),
        "snr": voice.get("snr"),
        "user_voice": voice.get("user_voice"),
        "noise": sorted({t.scene["noise"] for t in timelines if "noise" in t.scene}),
        "seconds": sum(timeline.ticks * timeline.tick for timeline in timelines),
        "interaction": interaction(timelines),
    }
