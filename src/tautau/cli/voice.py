"""The flags of a voice run, which `run` and `score` share, and its figures in print."""

import inspect
from collections.abc import Callable, Iterator
from typing import Annotated, Any, TypeVar

from tautau.cli.options import flag, from_flags
from tautau.errors import InputError

Command = TypeVar("Command", bound=Callable[..., None])
_ABSENT = {
    "livekit": "Its cascade is of paid services. --audio-native-provider cascade is a local one.",
    "nova": "Choose openai, xai, gemini or cascade.",
    "qwen": "Choose openai, xai, gemini or cascade.",
}
# tau2's names for its cascades choose the agent's model.
_CASCADES = {
    "default": {},
    "openai-thinking": {"agent_llm": "gpt-5.2", "agent_llm_args": '{"reasoning_effort": "high"}'},
}
_FLAGS: dict[str, tuple[type, str]] = {
    "audio_native": (bool, "Hold the conversations as full-duplex telephone calls."),
    "audio_native_provider": (str, "openai, xai, gemini, or cascade for any text agent."),
    "audio_native_model": (str, "The provider's model."),
    "cascaded_config": (str, 'JSON, such as {"recogniser": "whisper-small"}.'),
    "reasoning_effort": (str, "minimal, low, medium, high or xhigh."),
    "xml_prompt": (bool, "Put the provider's prompt in XML tags."),
    "stall_seconds": (float, "How long a provider may owe a sign of life. Default: 30."),
    "speech_complexity": (str, "regular, control, or control_ with audio, accents, behavior."),
    "snr": (float, "Decibels of speech over the background. Default: the preset's."),
    "user_voice": (str, "local or elevenlabs."),
    "pcm_sample_rate": (int, "The rate at which noise is mixed in. Default: 16000."),
    "telephony_rate": (int, "The line's rate. Default: 8000."),
    "audio_debug": (bool, "Keep each side's track, and labels for an audio editor."),
    "audio_taps": (bool, "Keep the customer's sound at each stage of the line."),
    "tick_duration": (float, "Seconds. Default: 0.2."),
    "max_steps_seconds": (float, "The longest call. Default: 1200."),
    "wait_to_respond_other": (float, "The agent's silence before the customer speaks: 1."),
    "wait_to_respond_self": (float, "The customer's own silence before speaking again: 5."),
    "yield_when_interrupted": (float, "Overlap before the customer gives way: 1."),
    "yield_when_interrupting": (float, "The same, if the customer began it: 5."),
    "interruption_check_interval": (float, "How often the customer may break in: 2."),
    "integration_duration": (float, "The longest pause within one turn: 0.5."),
    "silence_annotation_threshold": (float, "The silence that the customer is told of: 4."),
}
_LABELS = {
    "selectivity_backchannel": "backchannels",
    "selectivity_vocal_tic": "tics",
    "selectivity_non_directed": "asides",
}


def with_voice_flags(command: Command) -> Command:
    """Typer passes them in the command's `**voice`."""
    signature = inspect.signature(command)
    parameters = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
    for name, (kind, text) in _FLAGS.items():
        spelt = _spelt(name) + "/--no-xml-prompt" * (name == "xml_prompt")
        hint: Any = Annotated[kind | None, flag("Voice", text, spelt)]
        only = inspect.Parameter.KEYWORD_ONLY
        parameters.append(inspect.Parameter(name, only, default=None, annotation=hint))
        command.__annotations__[name] = hint
    vars(command)["__signature__"] = signature.replace(parameters=parameters)
    return command


def with_voice(flags: dict[str, Any], tendency: str | None = None) -> dict[str, Any]:
    """The flags, with `voice` as a run stores it. Without `agent` they are a submission's."""
    given = {name: value for name, value in flags["voice"].items() if value is not None}
    if not given.pop("audio_native", None):
        if given:
            raise InputError(f"{_spelt(next(iter(given)))} is for voice. Add --audio-native.")
        return flags | {"voice": None}
    from tautau.evaluation.settings import LIVE
    from tautau.files import parse_json, validate
    from tautau.voice.settings import CascadeSettings, VoiceSettings
    from tautau.voice.voices import voice_ids

    usual = "openai" if "agent" in flags and "cascaded_config" not in given else "cascade"
    provider = given["audio_native_provider"] = given.get("audio_native_provider", usual).lower()
    if provider in _ABSENT:
        raise InputError(f"tautau has no {provider} provider. {_ABSENT[provider]}")
    if provider != "cascade" and usual == "cascade":
        what = "--cascaded-config" if "agent" in flags else "A submission"
        raise InputError(f"{what} goes with --audio-native-provider cascade.")
    if (config := given.pop("cascaded_config", "default")) in _CASCADES:
        flags = flags | {k: v for k, v in _CASCADES[config].items() if flags.get(k, "") is None}
    else:
        parsed = parse_json(config, "--cascaded-config")
        given["cascaded_config"] = validate(CascadeSettings, parsed, "--cascaded-config")
    if given.get("user_voice") == "elevenlabs":
        given["voice_ids"] = voice_ids()
    voice = from_flags(VoiceSettings, given | {"interrupt_tendency": tendency})
    if voice.is_live:  # as in tau2, the flags for a text agent are then ignored
        flags = flags | {"agent": LIVE, "user": None, "agent_llm_args": None}
        flags["agent_llm"] = f"{provider}/{voice.audio_native_model}"
    elif odd := given.keys() & {"audio_native_model", "reasoning_effort"}:
        raise InputError(
            f"{_spelt(min(odd))} is for a provider. A cascade has a text agent's flags."
        )
    return flags | {"voice": voice.model_dump(mode="json")}


def _spelt(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def voice_rows(voice: dict[str, Any] | None) -> Iterator[tuple[str, str]]:
    if not voice:
        return
    snr = None if voice["snr"] is None else f"{voice['snr']:g} dB"
    source = voice["user_voice"] and f"{voice['user_voice']} voices"
    parts = [
        voice["provider"],
        voice["preset"],
        snr,
        source,
        *(f"{n} noise" for n in voice["noise"]),
    ]
    yield (
        "Voice",
        ", ".join(map(str, filter(None, [*parts, f"{voice['seconds'] / 60:.1f} minutes"]))),
    )
    yield from interaction_rows(voice["interaction"])


def interaction_rows(found: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """Each with the number of events behind it."""
    counts = found["counts"]
    for label, name, what in ("Answers", "response", "turns"), ("Gives way", "yield", "times"):
        if counts[f"{name}_total"]:
            seconds = found[f"{name}_latency_mean"]
            speed = "" if seconds is None else f", in {seconds:.2f} s on average"
            yield label, f"{found[f'{name}_rate']:.0%} of {counts[f'{name}_total']} {what}{speed}"
    if found["agent_interruption_rate"] is not None:
        yield "Interrupts", f"{found['agent_interruption_rate']:.2f} times a turn"
    ignored = [
        f"{found[name]:.0%} of {counts[name.removeprefix('selectivity_') + '_total']} {label}"
        for name, label in _LABELS.items()
        if found[name] is not None
    ]
    if ignored:
        yield "Ignores", ", ".join(ignored)
