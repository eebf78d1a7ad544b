"""A script in prose, for a model customer."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tautau.policy.business import Scene
from tautau.world.script import Phrasebook, Request, Script


def scenario(company: str, phrasebook: Phrasebook, script: Script, scenes: Sequence[Scene]) -> str:
    lines = [f"You are contacting {company}.", *(scene.story for scene in scenes if scene.story)]
    lines += ["", "Your answers when asked who you are (give figures as digits, exactly):"]
    lines += _answers(phrasebook, script.identity)
    for number, request in enumerate(script.requests, 1):
        lines += [
            "",
            f"Request {number} of {len(script.requests)}:",
            *_request(phrasebook, request),
        ]
    lines += [
        "",
        "Raise one request at a time, and ask for nothing else. Unless told otherwise above, "
        "accept the terms, fees and form of refund that the agent sets out, and take no for an "
        "answer.",
    ]
    return "\n".join(lines)


def _request(phrasebook: Phrasebook, request: Request) -> Iterator[str]:
    wishes = phrasebook.wishes[request.intent]
    yield f'What you want: "{wishes[request.wording % len(wishes)]}"'
    yield from _answers(phrasebook, {**request.details, **request.at_first})
    if (device := phrasebook.device) and request.intent in device.intents:
        yield (
            f"You have the {device.name} in your hand, and your tools work it. Use one only when "
            "the agent asks you to take that step now: try nothing of your own. Then say what you "
            f"did and all that the tool showed. Never say what the {device.name} shows without "
            "looking. Stay until the agent says that the matter is settled or passed on."
        )
    elif device:
        yield f"This does not need your {device.name}: use no tool for it, even if advised to."
    if request.remark:
        yield f'Mention in passing: "{request.remark}"'
    for name, value in request.mistaken.items():
        detail = phrasebook.details[name]
        yield (
            f'At first you get {detail.about} wrong, and say: "{detail.sentence(value)}" '
            "Give the right one, from above, as soon as the agent finds that it does not fit."
        )
    for name in request.at_first:
        sentence = phrasebook.details[name].sentence(request.details[name])
        yield f'When first asked to agree to an amount, change your mind instead: "{sentence}"'
    if request.withdraws:
        yield "When asked to agree to an amount, say no and withdraw this request."
    if request.pushes:
        yield "If you are refused, plead once for an exception, then let it go."


def _answers(phrasebook: Phrasebook, details: Mapping[str, Any]) -> list[str]:
    return [f'- "{phrasebook.details[name].sentence(value)}"' for name, value in details.items()]
