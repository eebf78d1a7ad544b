"""The leaderboard's block of interaction metrics, from voice runs or results files."""

from collections.abc import Sequence
from pathlib import Path

from tautau.errors import InputError
from tautau.formats.reading import open_run
from tautau.voice import metrics
from tautau.world.data import Json
from tautau.world.timeline import Timeline


def interaction_of(paths: Sequence[Path]) -> Json:
    """Runs of one domain are pooled."""
    calls: dict[str, list[Timeline]] = {}
    for path in paths:
        with open_run(path) as store:
            held = (store.transcript(a) for a in store.latest().values() if a.gradable)
            if not (timelines := [each.timeline for each in held if each.timeline]):
                raise InputError(f"{path} holds no voice call that came to an end.")
            calls.setdefault(store.about("domain")["name"], []).extend(timelines)
    tick, *others = {timeline.tick for each in calls.values() for timeline in each}
    if others:
        raise InputError(f"These calls have ticks of {tick:g} s and of {others[0]:g} s.")
    inserts = [f"{name}_{{}}_window_sec" for name in metrics.INSERTS]
    config = {
        "tick_duration_sec": tick,
        "no_yield_window_sec": metrics.YIELD_WINDOW,
        "backchannel_yield_window_sec": metrics.STARTLE_WINDOW,
        **{name.format("yield"): metrics.STARTLE_WINDOW for name in inserts},
        **{name.format("response"): metrics.ANSWER_WINDOW for name in inserts},
    }
    domains = {name: metrics.interaction(timelines) for name, timelines in calls.items()}
    overall = metrics.overall(list(domains.values()))
    return {"version": metrics.VERSION, "config": config, "domains": domains, "overall": overall}
