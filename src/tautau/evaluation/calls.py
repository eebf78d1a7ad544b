"""Trials on the telephone. Only a voice run imports this."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tautau.dialogue.conversation import Player
from tautau.dialogue.model_players import CUSTOMER_GUIDELINES, functions, model_customer
from tautau.domains.official.data import data_root
from tautau.domains.registry import OFFICIAL
from tautau.errors import InputError
from tautau.evaluation.settings import HUMAN, Settings
from tautau.evaluation.trial import Agent, Trial
from tautau.files import read_text, validate
from tautau.speech.spelling import written
from tautau.voice import prompts, voices
from tautau.voice.call import PhoneCall
from tautau.voice.cascade import Cascade
from tautau.voice.customer import Customer, model_temper, seeded_temper
from tautau.voice.line import Line
from tautau.voice.providers import PROVIDERS
from tautau.voice.scene import Scene, scene_for
from tautau.voice.settings import VoiceSettings
from tautau.world.domain import Domain
from tautau.world.messages import Side
from tautau.world.tasks import Task
from tautau.world.transcript import Transcript


def voice_of(settings: Settings) -> VoiceSettings:
    return validate(VoiceSettings, settings.voice, "the run's voice settings")


async def check(settings: Settings, tasks: list[Task]) -> None:
    """Whatever would stop every call. It fetches the models, and spends nothing."""
    voice = voice_of(settings)
    if settings.solo or HUMAN in (settings.agent_kind, settings.user_kind):
        raise InputError("A call needs a customer, and no person can play in it. Use text mode.")
    if begun := [task.id for task in tasks if task.history]:
        raise InputError(
            f"A call cannot start in mid-conversation, as {len(begun)} of these tasks do "
            f"({', '.join(begun[:3])}). Name the others with --task-ids."
        )
    if settings.offline and (voice.is_live or voice.user_voice != "local"):
        raise InputError("--offline replays no audio service. Use the cascade and local voices.")
    if settings.max_cost and voice.user_voice != "local":
        raise InputError("--max-cost: the price of ElevenLabs' speech is not known.")
    if voice.is_live:
        provider, model = PROVIDERS[voice.audio_native_provider], str(voice.audio_native_model)
        provider.SERVICE.key()
        if settings.max_cost and provider.price(model, input_tokens=1) is None:
            raise InputError(f"--max-cost: the price of {model} is not known.")
    scenes = (_scene(settings, voice, task, settings.seed) for task in tasks)
    sounds = {name: s for s in scenes for name in (s.background, *s.bursts) if name}
    for name, scene in sounds.items():
        scene.sound(name, voice.pcm_sample_rate)
    await asyncio.to_thread(voices.require, voice)


def guidelines(settings: Settings, domain: Domain) -> str:
    """For a model customer: the authors' own for voice, where their data has them."""
    has_tools = "_tools" * ("user" in domain.toolkits)
    name = f"tau2/user_simulator/simulation_guidelines_voice{has_tools}.md"
    if settings.domain in OFFICIAL and (path := data_root(settings.data_dir) / name).is_file():
        text, terse = read_text(path), settings.words().terse
        return text.replace("<PERSONA_GUIDELINES>", terse)
    usual = domain.customer_guidelines or CUSTOMER_GUIDELINES
    return f"{usual}\n\n{prompts.CUSTOMER}\n\n{settings.words().terse}"


def _scene(settings: Settings, voice: VoiceSettings, task: Task, seed: int) -> Scene:
    name = settings.domain.partition("@")[0]
    return scene_for(voice, Path(name).name, task.id, seed, data_root(settings.data_dir))


@dataclass(kw_only=True)
class VoiceTrial(Trial):
    settings: Settings
    scene: Scene
    call: PhoneCall

    @classmethod
    def of(cls, trial: Trial, task: Task, settings: Settings) -> "VoiceTrial":
        voice = voice_of(settings)
        scene, talk = _scene(settings, voice, task, trial.seed), trial.conversation
        # A business's checks match figures and addresses, which a speaking model may spell out.
        # The official rules read the words as they stand.
        spellers: dict[Side, object] = {"agent": voice.is_live, "user": settings.customer}
        forms: dict[Side, Callable[[str], str]] = {
            side: written for side, spells in spellers.items() if spells and task.gold
        }
        call = PhoneCall(talk.env, talk.limits, scene, voice, forms)
        given: dict[str, Any] = vars(trial) | {"conversation": call}
        return cls(**given, settings=settings, scene=scene, call=call)

    def customer(self, task: Task, settings: Settings) -> Player:
        if settings.customer is None:
            return super().customer(task, settings.model_copy(update={"plain": True}))
        caller, tools = self.caller(settings.customer, "customer"), self.customer_tools(task)
        told = guidelines(settings, self.domain)
        return model_customer(caller, told, task.scenario, tools, self.seed, self.wording)

    async def converse(self, agent: Agent, customer: Player | None) -> None:
        assert customer is not None
        call, model = self.call, self.settings.customer
        scene = self.scene
        temper = (
            model_temper(self.caller(model, "customer"), scene) if model else seeded_temper(scene)
        )
        caller = Customer(
            customer, call.seen["user"], self._voice(), temper, scene, call.settings, call.timeline
        )
        async with self._line(agent) as line:
            await call.hold(caller, line)

    def transcript(self, task_id: str, number: int) -> Transcript:
        files = self.call.close()
        return replace(
            super().transcript(task_id, number), timeline=self.call.timeline, files=files
        )

    def _voice(self) -> voices.Voice:
        voice, persona = self.call.settings, self.scene.persona
        if voice.user_voice == "local":
            return voices.LocalVoice(*voices.LOCAL[persona])
        waits = voice.stall_seconds, self.settings.retry_delay
        return voices.ElevenLabs(voice.voice_ids[persona], self.seed, self.usage, *waits)

    @asynccontextmanager
    async def _line(self, agent: Agent) -> AsyncIterator[Line]:
        call, voice = self.call, self.call.settings
        if voice.is_live:
            policy = "" if self.settings.no_policy else self.policy or self.domain.policy
            prompt = prompts.for_agent(policy, voice.xml_prompt)
            tools = functions(call.env.tools("agent"), self.wording)
            provider = PROVIDERS[voice.audio_native_provider]
            async with provider(
                prompt, tools, self.usage, voice, call.timeline
            ).connected() as line:
                yield line
            return
        config = voice.cascaded_config
        ears, mouth = voices.LocalEars(config.recogniser), voices.LocalVoice(config.voice)
        async with agent(self) as player:
            yield Cascade(player, call.seen["agent"], ears, mouth, voice, call.timeline)
