from dataclasses import replace

from tautau.dialogue.conversation import HANGS_UP, Limits
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Trial
from tautau.grading.generated import grade_generated
from tautau.voice.cascade import Cascade
from tautau.voice.scene import Scene
from tautau.world.messages import STOP, Message
from tests.calling import Humming, Saying, held, phone, spans, speech, using, words
from tests.support import Unsealed


class Ears:
    """It takes anything for speech, so only loudness decides."""

    def __init__(self, *texts):
        self.texts, self.lengths = list(texts), []

    def is_speech(self, samples):
        return True

    async def transcribe(self, samples):
        self.lengths.append(len(samples) / 16_000)
        return self.texts.pop(0)


def cascade(call, agent, ears):
    return Cascade(agent, call.seen["agent"], ears, Humming(), call.settings, call.timeline)


async def test_the_agent_gets_what_was_recognised_even_through_noise_and_nothing_else(shop):
    call = phone(shop, Scene("", "", "busy_street_iphone_mic"))
    agent, ears = Saying("agent", "Go on."), Ears("my kite")
    said = Message("user", "It is my kit", data={"intent": "secret"})
    await held(call, Saying("user", said), cascade(call, agent, ears))
    assert agent.saw[0][1:] == [Message("user", "my kite")]
    assert ears.lengths == [2.0] and spans(call, "agent") == [(14, 16)]
    assert (call.messages[1].text, call.messages[1].notes) == ("It is my kit", {"heard": "my kite"})


async def test_words_beside_a_call_are_spoken_while_it_runs(shop):
    call = phone(shop, cascaded_config={"latency": 0.0})
    agent = Saying("agent", replace(using("agent", "get_store"), text="One moment now."), "Done.")
    await held(call, Saying("user", "Hi"), cascade(call, agent, Ears("Hi")))
    [(tool, _)], [(start, end)] = spans(call, "agent", "tool"), spans(call, "agent")
    assert start == tool and end - start == 4
    assert speech(call)[1] == ("agent", "One moment now. Done.")
    assert [m.text for m in call.messages if m.calls] == [""]
    assert agent.saw[1][-1].answers == "call_get_store"


async def test_it_stops_for_an_interruption_and_knows_what_went_unheard(shop):
    call = phone(shop)
    agent = Saying("agent", f"First this. {words(30)}. Never said.", "Sure.")
    line = cascade(call, agent, Ears("Hi", "Wait"))
    await held(call, Saying("user", "Hi", words(8)), line, urge="interrupt")
    assert spans(call, "agent")[0][1] - spans(call, "user")[1][0] == 4
    assert [m.text for m in agent.saw[1][-2:]] == ["First this. [interrupted]", "Wait"]
    assert "Never" not in str(call.messages)


async def test_it_talks_through_a_backchannel_and_takes_up_again_after_a_noise(shop):
    call, ears = phone(shop), Ears("Hi")
    line = cascade(call, Saying("agent", words(30)), ears)
    await held(call, Saying("user", "Hi"), line, urge="backchannel")
    assert (
        len(spans(call, "agent"))
        == len(ears.lengths)
        == 1
        < len(spans(call, "user", "backchannel"))
    )

    call, urges = phone(shop), iter(["interrupt"])

    async def once(seen, saying):
        return next(urges, None)

    line = cascade(call, Saying("agent", f"{words(20)}. The end."), Ears("Hi", "..."))
    await held(call, Saying("user", "Hi", words(6)), line, temper=once)
    assert speech(call)[-2][1].endswith("The end.")


async def test_on_a_business_the_agent_has_the_last_word(shop):
    call = phone(shop, limits=Limits(last_word=True), cascaded_config={"latency": 1})
    agent = Saying("agent", using("agent", "get_store"), "Bye.")
    await held(call, Saying("user", f"That is all. {STOP}"), cascade(call, agent, Ears("All")))
    assert agent.saw[0][-1].stops and agent.saw[0][-1].words == "All"
    assert spans(call, "agent", "tool") == [(9, 10)] and spans(call, "agent") == [(14, 15)]
    assert call.ended == "user_stop"


async def test_calls_without_end_are_stopped(shop):
    call = phone(shop, limits=Limits(max_steps=20))
    agent = Saying("agent", *[using("agent", "get_store")] * 50)
    await held(call, Saying("user", "Hi"), cascade(call, agent, Ears("Hi")))
    assert call.ended == "max_steps" and len(agent.saw) == 10


async def test_an_agent_that_hangs_up_finishes_speaking_first(shop):
    call, agent = phone(shop), Saying("agent", Message("agent", words(9), notes={HANGS_UP: True}))
    await held(call, Saying("user", "Hi"), cascade(call, agent, Ears("Hi")))
    assert (call.ended, speech(call)[-1]) == ("agent_stop", ("agent", words(9)))


async def test_a_scripted_customer_is_served_through_the_loop_and_graded(shop):
    """With ears that make no mistake, the reference passes as it does in text."""
    for task in shop.tasks()[:6]:
        call = phone(shop, limits=Limits(last_word=True), task=task)
        player = Trial(shop, None, call, 0).customer(task, Settings(domain=shop.name, plain=True))
        ears = Ears()

        async def perfectly(samples, call=call):
            return call.seen["user"][-1].words

        ears.transcribe = perfectly
        await held(call, player, cascade(call, Unsealed(shop, call), ears))
        verdict = grade_generated(task.gold, Trial(shop, None, call, 0).transcript(task.id, 0))
        assert verdict.reward == 1, verdict
