"""The flags of a voice run, which `run` and `score` share, and its figures in print."""

from collections.abc import Iterator
from typing import Annotated, Any

from tautau.cli.flags import Flags, among, flag, spelt
from tautau.cli.settings import from_flags
from tautau.errors import InputError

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
_LABELS = {
    "selectivity_backchannel": "backchannels",
    "selectivity_vocal_tic": "tics",
    "selectivity_non_directed": "asides",
}


class Voice:
    """With no default here, so that one given without --audio-native can be told."""

    audio_native: Annotated[
        bool | None,
        flag("Voice", "Hold the conversations as full-duplex telephone calls.", "--audio-native"),
    ] = None
    audio_native_provider: Annotated[
        str | None, flag("Voice", "openai, xai, gemini, or cascade for any text agent.")
    ] = None
    audio_native_model: Annotated[str | None, flag("Voice", "The provider's model.")] = None
    cascaded_config: Annotated[
        str | None, flag("Voice", 'JSON, such as {"recogniser": "whisper-small"}.')
    ] = None
    reasoning_effort: Annotated[
        str | None, flag("Voice", "minimal, low, medium, high or xhigh.")
    ] = None
    xml_prompt: Annotated[
        bool | None,
        flag("Voice", "Put the provider's prompt in XML tags.", "--xml-prompt/--no-xml-prompt"),
    ] = None
    stall_seconds: Annotated[
        float | None, flag("Voice", "How long a provider may owe a sign of life. Default: 30.")
    ] = None
    speech_complexity: Annotated[
        str | None, flag("Voice", "regular, control, or control_ with audio, accents, behavior.")
    ] = None
    snr: Annotated[
        float | None,
        flag("Voice", "Decibels of speech over the background. Default: the preset's."),
    ] = None
    user_voice: Annotated[str | None, flag("Voice", "local or elevenlabs.")] = None
    pcm_sample_rate: Annotated[
        int | None, flag("Voice", "The rate at which noise is mixed in. Default: 16000.")
    ] = None
    telephony_rate: Annotated[int | None, flag("Voice", "The line's rate. Default: 8000.")] = None
    audio_debug: Annotated[
        bool | None,
        flag("Voice", "Keep each side's track, and labels for an audio editor.", "--audio-debug"),
    ] = None
    audio_taps: Annotated[
        bool | None,
        flag("Voice", "Keep the customer's sound at each stage of the line.", "--audio-taps"),
    ] = None
    tick_duration: Annotated[float | None, flag("Voice", "Seconds. Default: 0.2.")] = None
    max_steps_seconds: Annotated[
        float | None, flag("Voice", "The longest call. Default: 1200.")
    ] = None
    wait_to_respond_other: Annotated[
        float | None, flag("Voice", "The agent's silence before the customer speaks: 1.")
    ] = None
    wait_to_respond_self: Annotated[
        float | None, flag("Voice", "The customer's own silence before speaking again: 5.")
    ] = None
    yield_when_interrupted: Annotated[
        float | None, flag("Voice", "Overlap before the customer gives way: 1.")
    ] = None
    yield_when_interrupting: Annotated[
        float | None, flag("Voice", "The same, if the customer began it: 5.")
    ] = None
    interruption_check_interval: Annotated[
        float | None, flag("Voice", "How often the customer may break in: 2.")
    ] = None
    integration_duration: Annotated[
        float | None, flag("Voice", "The longest pause within one turn: 0.5.")
    ] = None
    silence_annotation_threshold: Annotated[
        float | None, flag("Voice", "The silence that the customer is told of: 4.")
    ] = None


def with_voice(flags: Flags, tendency: str | None = None) -> Flags:
    """The flags, with `voice` as a run stores it. Without `agent` they are a submission's."""
    given = among(Voice, flags)
    if not given.pop("audio_native", None):
        if given:
            raise InputError(f"{spelt(next(iter(given)))} is for voice. Add --audio-native.")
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
            f"{spelt(min(odd))} is for a provider. A cascade has a text agent's flags."
        )
    return flags | {"voice": voice.model_dump(mode="json")}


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
