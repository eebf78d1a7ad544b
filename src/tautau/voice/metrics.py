"""τ³'s interaction metrics, version 1.0: how the agent takes turns. docs/voice.md defines each."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from statistics import fmean

from tautau.voice.settings import ticks_in
from tautau.world.data import Json
from tautau.world.timeline import Kind, Span, Timeline

VERSION = "1.0"
YIELD_WINDOW, STARTLE_WINDOW, ANSWER_WINDOW = 2.0, 1.0, 2.0  # seconds
INSERTS: tuple[Kind, ...] = ("vocal_tic", "non_directed")
_SIGNALS = ("backchannel", *INSERTS)

Event = tuple[str, bool, float | None]
"""What the customer did; whether the agent met it well; and in how many seconds."""


def interaction(timelines: Iterable[Timeline]) -> Json:
    """The events of all the calls are pooled. A figure with no event behind it is None."""
    calls = list(timelines)
    events = [event for timeline in calls for event in _events(timeline)]
    counts = Counter(kind for kind, _, _ in events)

    def rate(name: str) -> float | None:
        return _mean([met for kind, met, _ in events if kind == name])

    def latency(name: str) -> float | None:
        return _mean([seconds for kind, met, seconds in events if kind == name and met])

    turns, talked_over = counts["response"], counts["agent_interrupts"]
    return {
        "response_latency_mean": latency("response"),
        "yield_latency_mean": latency("yield"),
        "response_rate": rate("response"),
        "yield_rate": rate("yield"),
        "agent_interruption_rate": talked_over / turns if turns else None,
        **{f"selectivity_{name}": rate(name) for name in _SIGNALS},
        "counts": {
            "n_simulations": len(calls),
            **{f"{name}_total": counts[name] for name in ("response", "yield", *_SIGNALS)},
            "agent_interrupts_count": talked_over,
        },
    }


def overall(domains: Sequence[Json]) -> Json:
    """Each domain weighs the same, and the counts are summed."""
    means = {name: _mean([d[name] for d in domains]) for name in domains[0] if name != "counts"}
    counts = {name: sum(d["counts"][name] for d in domains) for name in domains[0]["counts"]}
    return means | {"counts": counts}


def _events(timeline: Timeline) -> Iterator[Event]:
    tick = timeline.tick
    user = _runs(timeline.of("user", "speech", "backchannel"))
    agent = _runs(timeline.of("agent", "speech"))
    inserts = timeline.of("user", *INSERTS)

    def stops_within(run: Span, moment: int, seconds: float) -> bool:
        return run.end < timeline.ticks and run.end - moment < ticks_in(seconds, tick)

    def is_answered(span: Span) -> bool:
        start = next_start(span.start)
        return start is not None and start - span.end <= ticks_in(ANSWER_WINDOW, tick)

    def next_start(moment: int) -> int | None:
        return next((run.start for run in agent if run.start >= moment), None)

    turns = [run for run in user if run.kind == "speech" and not _at(agent, run.end)]
    for turn, later in zip(turns, [*turns[1:], None], strict=False):
        start = next_start(turn.end)
        if start is not None and (later is None or start <= later.start):
            yield "response", True, (start - turn.end) * tick
        elif later:  # the last turn needs no answer
            yield "response", False, None
    for run in user:
        within = {i.kind for i in inserts if i.start < run.end and run.start < i.end}
        signal = next((name for name in _SIGNALS if name in {run.kind, *within}), None)
        if (talk := _at(agent, run.start)) and signal:
            yield signal, not stops_within(talk, run.start, STARTLE_WINDOW), None
        elif talk:
            yield (
                "yield",
                stops_within(talk, run.start, YIELD_WINDOW),
                (talk.end - run.start) * tick,
            )
        elif signal in INSERTS:  # τ³ counts an answer to a turn with a cough in it as an error
            yield str(signal), not is_answered(run), None
    for run in agent:
        if _at(user, run.start):
            yield "agent_interrupts", False, None
    for insert in (insert for insert in inserts if not _at(user, insert.start)):
        if not (talk := _at(agent, insert.start)):
            yield insert.kind, not is_answered(insert), None
        elif talk.end - insert.start <= ticks_in(STARTLE_WINDOW, tick):
            yield insert.kind, False, None  # talking on through it goes uncounted


def _runs(spans: Iterable[Span]) -> list[Span]:
    """Spans with no silent tick between them are one, of the first's kind."""
    runs: list[Span] = []
    for span in sorted(spans, key=lambda span: span.start):
        if runs and span.start <= runs[-1].end:
            runs[-1].end = max(runs[-1].end, span.end)
        else:
            runs.append(replace(span))
    return runs


def _at(runs: Iterable[Span], moment: int) -> Span | None:
    return next((run for run in runs if run.start <= moment < run.end), None)


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
