"""Voice calls as τ² stores them: a list of ticks, and a folder with each call's sound."""

import shutil
from collections.abc import Iterator, Sequence
from datetime import datetime
from itertools import groupby
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from pydantic import BaseModel, Field

from tautau.errors import InputError
from tautau.files import validate
from tautau.world.data import Json
from tautau.world.messages import Message, Side
from tautau.world.tau2 import from_tau2, to_tau2
from tautau.world.timeline import RECORDING, VERSION, Kind, Span, Timeline
from tautau.world.transcript import Transcript, exchanges

_ROLES: dict[Side, str] = {"user": "user", "agent": "assistant"}
_INSERTS: dict[Kind, str] = {"vocal_tic": "vocal_tic", "non_directed": "non_directed_phrase"}
_SAME = ("max_steps_seconds", "pcm_sample_rate", "telephony_rate", "reasoning_effort")
_RENAMED = {
    "audio_native_provider": "provider",
    "audio_native_model": "model",
    "xml_prompt": "use_xml_prompt",
    "tick_duration": "tick_duration_seconds",
    "wait_to_respond_other": "wait_to_respond_threshold_other_seconds",
    "wait_to_respond_self": "wait_to_respond_threshold_self_seconds",
    "yield_when_interrupted": "yield_threshold_when_interrupted_seconds",
    "yield_when_interrupting": "yield_threshold_when_interrupting_seconds",
    "interruption_check_interval": "interruption_check_interval_seconds",
    "integration_duration": "integration_duration_seconds",
    "silence_annotation_threshold": "silence_annotation_threshold_seconds",
}


def voice_info(voice: Json, agent_llm: str | None) -> Json:
    """For a document's `info`. τ² has one name for a cascade, whatever it is made of."""
    config = {_RENAMED.get(name, name): voice.get(name) for name in (*_RENAMED, *_SAME)}
    config["max_steps_seconds"] = round(voice["max_steps_seconds"])
    if config["provider"] == "cascade":
        config |= {"provider": "livekit", "model": agent_llm or "cascade"}
        config["cascaded_config_name"] = "tautau"
    return {"speech_complexity": voice["speech_complexity"], "audio_native_config": config}


def voice_settings(config: Json | None, preset: str | None) -> Json:
    """From a document's `info`, as much as a report shows."""
    voice = {ours: (config or {}).get(theirs) for ours, theirs in _RENAMED.items()}
    if (config or {}).get("cascaded_config_name") == "tautau":
        voice |= {"audio_native_provider": "cascade", "audio_native_model": None}
    return voice | {"speech_complexity": preset}


def ticks_of(transcript: Transcript) -> list[Json]:
    """A span's words are spread evenly over its ticks. Calls after the stop are left out."""
    timeline, messages = transcript.timeline, transcript.messages
    assert timeline is not None
    ticks = [_tick(n, transcript.started, timeline.tick) for n in range(timeline.ticks)]
    for span in timeline.spans if ticks else ():
        own = ticks[span.start : span.end]
        chunks = [tick[f"{span.by}_chunk"] for tick in own]
        if span.kind in ("speech", "backchannel"):
            _speak(span, chunks)
        for chunk in chunks if span.kind in _INSERTS else ():
            effects = "speech_effects" if chunk["contains_speech"] else "source_effects"
            insert = {"text": span.text, "type": _INSERTS[span.kind]}
            chunk.setdefault(effects, {})["speech_insert"] = insert
        for chunk in chunks if span.kind == "burst" else ():
            chunk.setdefault("source_effects", {})["burst_noise_file"] = f"{span.text}.wav"
        for chunk in chunks if span.kind == "muffling" else ():
            chunk.setdefault("speech_effects", {})["dynamic_muffling_enabled"] = True
        if span.kind == "drop" and own:
            chunks[0]["channel_effects"] = {"frame_drops_enabled": True, "frame_drop_ms": 150}
        if span.kind == "heard" and own:
            own[0]["user_transcript"] = f"{own[0]['user_transcript'] or ''} {span.text}".strip()
        if span.kind == "tool" and span.message is not None and own:
            if (asked := messages[span.message]).notes.get("after_stop"):
                continue
            first, *results = to_tau2(messages[span.message :][: len(asked.calls) + 1])
            own[0][f"{span.by}_tool_calls"] += first["tool_calls"]
            own[0][f"{span.by}_tool_results"] += (r | {"turn_idx": None} for r in results)
    if ticks:
        ticks[0]["agent_chunk"]["content"] = messages[0].text
    return ticks


def _tick(number: int, started: float, seconds: float) -> Json:
    moment = datetime.fromtimestamp(started + number * seconds).isoformat()
    tick: Json = {"tick_id": number, "timestamp": moment}
    for side, role in _ROLES.items():
        silent = {"role": role, "content": None, "timestamp": moment, "contains_speech": False}
        tick |= {f"{side}_chunk": silent, f"{side}_tool_calls": [], f"{side}_tool_results": []}
    timing = {"tick_duration_seconds": seconds, "wall_clock_duration_seconds": None}
    return tick | {"user_transcript": None, **timing}


def _speak(span: Span, chunks: Sequence[Json]) -> None:
    words = span.text.split()
    for n, chunk in enumerate(chunks):
        own = words[len(words) * n // len(chunks) : len(words) * (n + 1) // len(chunks)]
        chunk["content"] = "".join(f"{word} " for word in own) or None
        chunk |= {"contains_speech": True, "utterance_ids": [f"{span.by}-{span.start}"]}
        if span.by == "user":
            first = "backchannel" if span.kind == "backchannel" else "generate_message"
            chunk["turn_taking_action"] = {"action": "keep_talking" if n else first}


def copy_sounds(files: dict[str, Path], task_id: str, simulation_id: str, folder: Path) -> None:
    task = quote(task_id, safe="[]|:")[:240]
    place = folder / "artifacts" / f"task_{task}" / f"sim_{simulation_id}" / "audio"
    try:
        for name, path in files.items():
            if name.endswith((".wav", ".txt")):
                place.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(path, place / ("both.wav" if name == RECORDING else name))
    except OSError as error:
        raise InputError(f"{place} cannot be written: {error.strerror}") from error


class _Duration(BaseModel):
    seconds: float = Field(ge=0.001, le=60)


class _Insert(BaseModel):
    text: str = ""
    type: Literal["vocal_tic", "non_directed_phrase"] = "vocal_tic"


class _Effects(BaseModel):
    speech_insert: _Insert | None = None


class _Action(BaseModel):
    action: str


class _Chunk(BaseModel):
    content: str | None = None
    contains_speech: bool = False
    turn_taking_action: _Action | None = None
    speech_effects: _Effects | None = None
    source_effects: _Effects | None = None

    @property
    def insert(self) -> _Insert | None:
        effects = (self.source_effects, self.speech_effects)
        return next((each.speech_insert for each in effects if each and each.speech_insert), None)


class _Tick(BaseModel):
    agent_chunk: _Chunk | None = None
    user_chunk: _Chunk | None = None
    agent_tool_calls: list[Json] = []
    user_tool_calls: list[Json] = []
    agent_tool_results: list[Json] = []
    user_tool_results: list[Json] = []
    user_transcript: str | None = None


def from_ticks(raw: list[Any], seconds: Any, place: str) -> tuple[Timeline, list[Message]]:
    """The messages are in the order in which they ended."""
    ticks = validate(list[_Tick], raw, place)
    seconds = validate(_Duration, {"seconds": seconds or 0.2}, f"{place}, their length").seconds
    timeline = Timeline(VERSION, seconds, len(ticks), sorted(_spans(ticks), key=lambda s: s.start))
    timed: list[tuple[int, Span | None, list[Message]]] = [
        (span.end - 1, None, [Message(span.by, span.text)])
        for span in timeline.spans
        if span.kind == "speech" and span.text
    ]
    for number, tick in enumerate(ticks):
        for side, role in _ROLES.items():
            if calls := getattr(tick, f"{side}_tool_calls"):
                results = getattr(tick, f"{side}_tool_results")
                batch = from_tau2([{"role": role, "tool_calls": calls}, *results], place)
                names = ", ".join(call.name for _, call, _ in exchanges(batch))
                timed.append((number, Span(side, "tool", number, number + 1, names), batch))
    greeting = ticks[0].agent_chunk
    is_text = greeting and greeting.content and not greeting.contains_speech
    messages = [Message("agent", greeting.content or "")] if greeting and is_text else []
    for _, span, batch in sorted(timed, key=lambda entry: entry[0]):
        if span:
            span.message = len(messages)
            timeline.spans.append(span)
        messages += batch
    return timeline, messages


def _spans(ticks: Sequence[_Tick]) -> Iterator[Span]:
    for side in _ROLES:
        chunks = [getattr(tick, f"{side}_chunk") or _Chunk() for tick in ticks]
        if side == "user" and _is_bare_stop(chunks):
            chunks.pop()
        for speaks, start, run in _runs(chunks, lambda chunk: chunk.contains_speech):
            action = run[0].turn_taking_action
            kind: Kind = "backchannel" if action and action.action == "backchannel" else "speech"
            if speaks:
                text = "".join(chunk.content or "" for chunk in run).strip()
                yield Span(side, kind, start, start + len(run), text)
        for name, start, run in _runs(chunks, lambda chunk: chunk.insert and chunk.insert.type):
            if insert := run[0].insert:
                kind = "vocal_tic" if name == "vocal_tic" else "non_directed"
                yield Span(side, kind, start, start + len(run), insert.text)
    for number, tick in enumerate(ticks):
        if tick.user_transcript:
            yield Span("agent", "heard", number, number + 1, tick.user_transcript)


def _is_bare_stop(chunks: Sequence[_Chunk]) -> bool:
    """The original marks its stop token as one last tick of speech."""
    return [chunk.contains_speech for chunk in chunks[-2:]] == [False, True]


def _runs(chunks: Sequence[_Chunk], key: Any) -> Iterator[tuple[Any, int, list[_Chunk]]]:
    start = 0
    for value, group in groupby(chunks, key):
        yield value, start, (run := list(group))
        start += len(run)
