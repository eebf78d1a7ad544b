"""A voice call: its recording, and a timeline of who spoke when."""

from tautau.runs.store import ARTIFACTS, Attempt, Store
from tautau.viewer.pages.visit import Visit
from tautau.world.data import Json
from tautau.world.timeline import RECORDING, Span, Timeline

_STEPS = (2, 5, 10, 20, 30, 60, 120, 300, 600, 1800)  # seconds between the axis's marks
_MOST_MARKS = 7
# Each kind's name, and its colour among the stylesheet's.
_LOOKS = {
    "user": ("Customer", "c0"),
    "agent": ("Agent", "c3"),
    "backchannel": ("Backchannel", "c1"),
    "vocal_tic": ("Tic", "c5"),
    "non_directed": ("Aside", "c4"),
    "tool": ("Tool call", "c2"),
    "burst": ("Burst", "c6"),
    "muffling": ("Muffled", "c7"),
    "drop": ("Dropped audio", "c7"),
}
_LANES = {"tool": "Tools", "burst": "Line", "muffling": "Line", "drop": "Line"}


def recording(visit: Visit) -> bytes:
    return visit.run.read(ARTIFACTS, f"{visit.number('attempt')}-{RECORDING}")


def call_of(store: Store, attempt: Attempt, timeline: Timeline | None) -> Json | None:
    if timeline is None or not timeline.ticks:
        return None
    seconds = timeline.ticks * timeline.tick
    bars = [_bar(span, timeline) for span in timeline.spans if span.kind != "heard"]
    lanes = {
        name: [b for b in bars if b["lane"] == name]
        for name in ("Customer", "Agent", "Tools", "Line")
    }
    step = next((step for step in _STEPS if seconds / step <= _MOST_MARKS), int(seconds))
    return {
        "seconds": seconds,
        "length": clock(seconds),
        "about": [text.replace("_", " ") for key, text in timeline.scene.items() if key != "noise"],
        "has_sound": RECORDING in store.files(attempt),
        "lanes": {name: own for name, own in lanes.items() if own},
        "legend": {bar["name"]: bar["colour"] for bar in bars},
        "marks": [
            (100 * at / seconds, clock(at)) for at in range(0, int(seconds * 0.96) + 1, step)
        ],
        "starts": {bar["message"]: bar for bar in reversed(bars)},
    }


def _bar(span: Span, timeline: Timeline) -> Json:
    name, colour = _LOOKS[span.by if span.kind == "speech" else span.kind]
    return {
        "lane": _LANES.get(span.kind) or _LOOKS[span.by][0],
        "name": name,
        "colour": colour,
        "x": 100 * span.start / timeline.ticks,
        "width": max(100 * (span.end - span.start) / timeline.ticks, 0.25),
        "at": round(span.start * timeline.tick, 2),
        "until": round(span.end * timeline.tick, 2),
        "time": clock(span.start * timeline.tick),
        "text": span.text,
        "message": span.message,
    }


def clock(seconds: float) -> str:
    return f"{int(seconds) // 60}:{int(seconds) % 60:02}"
